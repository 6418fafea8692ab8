"""A course's columns, and the group in which each of them counts."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from django.utils import timezone

from courseapp.assignments.models import Assignment
from courseapp.assignments.progress import assignments_with_points
from courseapp.assignments.timetable import Timetable
from courseapp.courses.models import Course
from courseapp.gradebook.marks import Column
from courseapp.gradebook.models import Placement
from courseapp.gradebook.totals import Group, Scheme

EVERYTHING = Group("All work", Decimal(100))  # the one group of a course with no categories


def layout(course: Course, timetable: Timetable, now: datetime) -> tuple[Scheme, list[Column]]:
    groups: dict[int | None, Group] = {
        each.pk: Group(each.name, each.weight, each.drop_lowest) for each in course.categories.all()
    }
    fallback = None if groups else EVERYTHING
    assignments = assignments_with_points(course)
    placed = _placements(course, (each for each, _ in assignments)) if groups else {}
    columns = [
        Column(
            each,
            possible,
            groups.get(placed.get(each.pk), fallback),
            timetable.release(each, now).scores,
        )
        for each, possible in assignments
    ]
    columns += [
        Column(each, each.possible, groups.get(each.category_id, fallback), each.is_released)
        for each in course.typed_columns.all()
    ]
    cutoffs = tuple(course.cutoffs.values_list("letter", "minimum"))
    return Scheme(tuple(groups.values()) or (EVERYTHING,), cutoffs), columns


def layout_now(course: Course) -> tuple[Scheme, list[Column]]:
    return layout(course, Timetable(course.pk), timezone.now())


def _placements(course: Course, assignments: Iterable[Assignment]) -> dict[int, int | None]:
    """Each assignment's category. One that was never placed follows the newest of its kind."""
    stored = Placement.objects.filter(assignment__course=course).order_by("assignment_id")
    rows = list(stored.values_list("assignment_id", "assignment__kind", "category_id"))
    usual = {kind: category for _, kind, category in rows if category}
    chosen = {assignment: category for assignment, _, category in rows}
    return {each.pk: chosen.get(each.pk, usual.get(each.kind)) for each in assignments}
