"""A term at a glance: the class's, and one student's beside it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Avg, Count

from courseapp.assignments.dealing import Card, points_possible
from courseapp.assignments.models import Assignment, Item, Submission
from courseapp.courses.models import Course, Enrolment
from courseapp.gradebook.marks import Mark
from courseapp.gradebook.table import Gradebook, gradebook_of
from courseapp.insights.answers import Answers, Students, share, wrong
from courseapp.insights.distribution import given_scores
from courseapp.insights.item_analysis import Record, records_in
from courseapp.insights.mistakes import label


class Standing(NamedTuple):
    assignment: Assignment
    scored: int  # students
    mean: float | None  # per cent


class Success(NamedTuple):
    parts: int
    at_once: float  # per cent
    in_the_end: float

    @classmethod
    def of(cls, records: list[Record]) -> "Success":
        at_once = sum(record.is_right_at_once for record in records)
        right = sum(record.is_right for record in records)
        return cls(len(records), share(at_once, len(records)), share(right, len(records)))


class Line(NamedTuple):
    standing: Standing  # the class's
    mark: Mark
    percent: float | None
    success: Success


@dataclass(frozen=True)
class StudentTerm:
    total: Decimal | None  # per cent
    lines: list[Line]
    topics: list[tuple[str, Success]]  # weakest first
    mistakes: list[tuple[str, list[Item]]]  # commonest first
    practised: int  # problems


def standings(course: Course, students: Students) -> list[Standing]:
    cards = defaultdict(list)
    for item in Item.objects.filter(assignment__course=course):
        cards[item.assignment_id].append(Card.of(item))
    rows = given_scores(students).values_list("assignment").annotate(Count("pk"), Avg("points"))
    scored = {pk: (count, mean) for pk, count, mean in rows}
    return [
        Standing(each, count, share(float(mean), possible) if count and possible else None)
        for each in course.assignments.filter(is_published=True).order_by("due_at", "pk")
        for count, mean in [scored.get(each.pk, (0, 0))]
        for possible in [float(points_possible(cards[each.pk]))]
    ]


def term_of(student: Enrolment, classmates: Students, now: datetime) -> StudentTerm:
    course = student.course
    items = Item.objects.filter(assignment__course=course).select_related("assignment", "exercise")
    by_pk = {item.pk: item for item in items}
    answers = Submission.objects.filter(variant__enrolment=student, variant__item__isnull=False)
    records = records_in(answers)
    book = gradebook_of(course, Enrolment.objects.filter(pk=student.pk), now)
    lines = _lines(book, standings(course, classmates), records, by_pk)
    practised = student.variants.filter(item=None, credit__isnull=False).count()
    total = book.rows[0].total.percent
    return StudentTerm(total, lines, _topics(records, by_pk), _mistakes(answers, by_pk), practised)


def _lines(
    book: Gradebook, of_class: list[Standing], records: list[Record], items: dict[int, Item]
) -> list[Line]:
    cells = zip(book.columns, book.rows[0].marks, strict=True)
    marks = {column.assignment: (mark, column.possible) for column, mark in cells}
    own = defaultdict(list)
    for record in records:
        own[items[record.item].assignment].append(record)
    shown = (each for each in of_class if each.assignment in marks)
    return [_line(each, *marks[each.assignment], own[each.assignment]) for each in shown]


def _line(standing: Standing, mark: Mark, possible: Decimal, records: list[Record]) -> Line:
    if mark.points is None or mark.is_excused or not possible:
        return Line(standing, mark, None, Success.of(records))
    return Line(standing, mark, float(100 * mark.points / possible), Success.of(records))


def _topics(records: list[Record], items: dict[int, Item]) -> list[tuple[str, Success]]:
    by_topic = defaultdict(list)
    for record in records:
        for topic in items[record.item].exercise.topics:
            by_topic[topic].append(record)
    topics = ((topic, Success.of(each)) for topic, each in by_topic.items())
    return sorted(topics, key=lambda pair: (pair[1].at_once, pair[0]))


def _mistakes(answers: Answers, items: dict[int, Item]) -> list[tuple[str, list[Item]]]:
    made = wrong(answers).exclude(grade__mistake="").order_by("variant__item")
    places = defaultdict(list)
    for name, item in made.values_list("grade__mistake", "variant__item").distinct():
        places[label(name)].append(items[item])
    return sorted(places.items(), key=lambda pair: (-len(pair[1]), pair[0]))
