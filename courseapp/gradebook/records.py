"""From stored scores to marks, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from django.db.models import QuerySet

from courseapp.assignments.models import Assignment, Grade, Score, Status, Variant, Verdict
from courseapp.assignments.timetable import Timetable
from courseapp.courses.models import Enrolment
from courseapp.gradebook.marks import Column, Mark
from courseapp.gradebook.models import TypedMark

Points = defaultdict[int, dict[int, Decimal | None]]  # by column, then by student
Flags = tuple[bool, bool, bool]  # late, overridden, excused

# Equal marks share one object, which spares a large class the garbage collector.
_shared_mark = lru_cache(maxsize=16384)(Mark)


class Records:
    def __init__(self, students: QuerySet[Enrolment], timetable: Timetable, now: datetime) -> None:
        self.timetable, self.now = timetable, now
        scores = Score.objects.filter(enrolment__in=students)
        typed = TypedMark.objects.filter(enrolment__in=students)
        self.points = _by_column(scores.values_list("assignment", "enrolment", "points"))
        self.typed = _by_column(typed.values_list("column", "enrolment", "points"))
        self.flags: defaultdict[int, dict[int, Flags]] = defaultdict(dict)
        self._read_flags(scores)
        self.waiting = _waiting(students)

    def marks(self, column: Column, students: list[int]) -> list[Mark]:
        if not (assignment := column.assignment):
            return [self._typed(column, student) for student in students]
        points, due = self.points[assignment.pk], self._due(assignment, students)
        flagged = self.flags[assignment.pk].keys() | self.waiting[assignment.pk]
        return [
            self._flagged(column, student, student in due)
            if student in flagged
            else _shared_mark(points.get(student), student in due, column.is_released)
            for student in students
        ]

    def _read_flags(self, scores: QuerySet[Score]) -> None:
        """Few scores have any. A row that an excuse made, and no work, has no points."""
        odd = scores.exclude(earned__isnull=False, override=None, is_late=False, is_excused=False)
        fields = (
            "assignment",
            "enrolment",
            "points",
            "earned",
            "override",
            "is_late",
            "is_excused",
        )
        for column, student, points, earned, override, is_late, is_excused in odd.values_list(
            *fields
        ):
            self.points[column][student] = None if earned is None and override is None else points
            self.flags[column][student] = is_late, override is not None, is_excused

    def _due(self, assignment: Assignment, students: list[int]) -> set[int]:
        """Those whose own due time has passed, and who are not still sitting it."""
        timetable, now = self.timetable, self.now
        if now <= assignment.due_at:
            return set()
        if now <= timetable.last_closing(assignment):
            students = [each for each in students if now > timetable.due_at(assignment, each)]
        if assignment.is_sat:
            students = [each for each in students if not timetable.is_sitting(assignment, each)]
        return set(students)

    def _flagged(self, column: Column, student: int, is_due: bool) -> Mark:
        pk = column.source.pk
        is_late, is_overridden, is_excused = self.flags[pk].get(student, (False, False, False))
        is_waiting = student in self.waiting[pk] and not is_overridden
        points = self.points[pk].get(student)
        return Mark(
            points, is_due, column.is_released, is_waiting, is_late, is_overridden, is_excused
        )

    def _typed(self, column: Column, student: int) -> Mark:
        """A blank is missing only once the column is released: until then it is yet to be typed."""
        typed = self.typed[column.source.pk]
        points, is_typed = typed.get(student), student in typed
        is_due, is_excused = is_typed or column.is_released, is_typed and points is None
        return _shared_mark(points, is_due, column.is_released, is_excused=is_excused)


def _by_column(rows: Iterable[tuple[int, int, Decimal | None]]) -> Points:
    points: Points = defaultdict(dict)
    for column, student, value in rows:
        points[column][student] = value
    return points


def _waiting(students: QuerySet[Enrolment]) -> defaultdict[int, set[int]]:
    ungraded = Grade.objects.filter(verdict=Verdict.WAITING, staff_credit=None)
    variants = Variant.objects.filter(
        pk__in=ungraded.values("submission__variant"),
        enrolment__in=students,
        item__status=Status.NORMAL,
    )
    waiting = defaultdict(set)
    for assignment, student in variants.values_list("item__assignment", "enrolment"):
        waiting[assignment].add(student)
    return waiting
