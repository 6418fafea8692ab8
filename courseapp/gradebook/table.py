"""Students by columns, with their totals. Every page and export is drawn from this table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull

from courseapp.assignments.models import Assignment, Grade, Score, Status, Variant, Verdict
from courseapp.assignments.timetable import Timetable
from courseapp.courses.models import Course, Enrolment
from courseapp.gradebook.marks import Column, Mark
from courseapp.gradebook.models import TypedMark
from courseapp.gradebook.names import folded
from courseapp.gradebook.scheme import EVERYTHING, layout
from courseapp.gradebook.totals import ZERO, Counted, Group, Scheme, Total, total

_Stored = tuple[Decimal | None, bool, bool, bool]  # points, and whether late, overridden, excused
_NO_SCORE: _Stored = (None, False, False, False)


class Person(NamedTuple):
    """The fields of an enrolment that a table shows, without the cost of a model instance."""

    pk: int
    last_name: str
    first_name: str
    email: str
    student_id: str
    login: str
    lms_id: str

    @property
    def name(self) -> str:
        listed = ", ".join(filter(None, (self.last_name, self.first_name)))
        return listed or self.email or self.login or self.student_id or self.lms_id


class Row(NamedTuple):
    person: Person
    sections: list[str]
    marks: list[Mark]  # one for each column
    total: Total


@dataclass(frozen=True)
class Gradebook:
    scheme: Scheme
    columns: list[Column]
    rows: list[Row]

    @property
    def categories(self) -> list[Group]:
        return [group for group in self.scheme.groups if group is not EVERYTHING]

    @property
    def withheld(self) -> list[Column]:
        """The columns that are due but in no total, since students may not see them yet."""
        return [
            column
            for index, column in enumerate(self.columns)
            if not column.is_released and any(row.marks[index].is_due for row in self.rows)
        ]

    def mean(self, index: int) -> Decimal | None:
        marks = (row.marks[index] for row in self.rows)
        return mean([mark.points for mark in marks if not (mark.is_excused or mark.is_waiting)])


def mean(values: Sequence[Decimal | None]) -> Decimal | None:
    given = [value for value in values if value is not None]
    return sum(given, ZERO) / len(given) if given else None


def gradebook_of(course: Course, students: QuerySet[Enrolment], now: datetime) -> Gradebook:
    timetable = Timetable(course.pk)
    scheme, columns = layout(course, timetable, now)
    records = _Records(students, timetable, now)
    people = [Person(*fields) for fields in students.values_list(*Person._fields)]
    marks = [records.marks(column, people) for column in columns]
    sections = _sections(students)
    rows = []
    for index, person in enumerate(people):
        own = [column[index] for column in marks]
        rows.append(Row(person, sections[person.pk], own, total(scheme, _counted(columns, own))))
    return Gradebook(scheme, columns, sorted(rows, key=lambda row: folded(row.person.name)))


def _counted(columns: list[Column], marks: list[Mark]) -> list[Counted]:
    return [
        Counted(index, column.group, points, column.possible)
        for index, (column, mark) in enumerate(zip(columns, marks, strict=True))
        if column.group and (points := mark.counted) is not None
    ]


def _sections(students: QuerySet[Enrolment]) -> dict[int, list[str]]:
    seats = Enrolment.sections.through.objects.filter(enrolment__in=students)
    names = defaultdict(list)
    for student, name in seats.order_by("section__name").values_list("enrolment", "section__name"):
        names[student].append(name)
    return names


def _scores(students: QuerySet[Enrolment]) -> dict[tuple[int, int], _Stored]:
    """A row that is there only to excuse, or that an override has left behind, has no points."""
    untried = IsNull(F("earned"), True)
    rows = Score.objects.filter(enrolment__in=students).values_list(
        "enrolment", "assignment", "points", untried, "is_late", "override", "is_excused"
    )
    return {
        (student, assignment): (
            None if is_untried and override is None else points,
            is_late,
            override is not None,
            is_excused,
        )
        for student, assignment, points, is_untried, is_late, override, is_excused in rows
    }


class _Records:
    """All that is stored about these students' marks, read in three queries."""

    def __init__(self, students: QuerySet[Enrolment], timetable: Timetable, now: datetime) -> None:
        self.timetable, self.now = timetable, now
        self.scores = _scores(students)
        typed = TypedMark.objects.filter(enrolment__in=students)
        self.typed = {row[:2]: row[2] for row in typed.values_list("enrolment", "column", "points")}
        waiting = Grade.objects.filter(verdict=Verdict.WAITING, staff_credit=None)
        variants = Variant.objects.filter(
            pk__in=waiting.values("submission__variant"),
            enrolment__in=students,
            item__status=Status.NORMAL,
        )
        self.waiting = set(variants.values_list("enrolment", "item__assignment"))

    def marks(self, column: Column, people: list[Person]) -> list[Mark]:
        if assignment := column.assignment:
            return [self._scored(assignment, each.pk, column.is_released) for each in people]
        return [self._typed(column, each.pk) for each in people]

    def _scored(self, assignment: Assignment, student: int, is_released: bool) -> Mark:
        key, timetable = (student, assignment.pk), self.timetable
        points, is_late, is_overridden, is_excused = self.scores.get(key, _NO_SCORE)
        is_due = self.now > timetable.due_at(assignment, student)
        is_due = is_due and not timetable.is_sitting(assignment, student)
        is_waiting = key in self.waiting and not is_overridden
        return Mark(points, is_due, is_released, is_waiting, is_late, is_overridden, is_excused)

    def _typed(self, column: Column, student: int) -> Mark:
        """A blank is missing only once the column is released: until then it is yet to be typed."""
        key = student, column.source.pk
        points, is_typed = self.typed.get(key), key in self.typed
        is_due, is_excused = is_typed or column.is_released, is_typed and points is None
        return Mark(points, is_due, column.is_released, is_excused=is_excused)
