"""Filling a course from a folder of content."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from django.db import transaction

from courseapp.assignments.models import Item, Kind
from courseapp.courses.models import Course
from courseapp.library.models import Exercise
from courseapp.library.publishing import publish_exercise, publish_lecture
from exercises.course import AssignmentPlan, CourseContent


@transaction.atomic
def import_content(course: Course, content: CourseContent, term_starts: date) -> None:
    for position, (slug, text) in enumerate(content.lectures.items(), 1):
        publish_lecture(course, slug, text, position)
    bank = {slug: publish_exercise(course, slug, text) for slug, text in content.exercises.items()}
    for plan in content.assignments:
        _add_assignment(course, plan, bank, term_starts)


def _add_assignment(
    course: Course, plan: AssignmentPlan, bank: Mapping[str, Exercise], term_starts: date
) -> None:
    """Homework is open from the start of term, and a quiz for its own week."""
    zone = course.zone
    week_starts = term_starts + timedelta(weeks=plan.week - 1)
    opens_on = week_starts if Kind(plan.kind) is Kind.QUIZ else term_starts
    assignment = course.assignments.create(
        **plan.model_dump(exclude={"week", "problems"}),
        opens_at=datetime.combine(opens_on, time.min, zone),
        due_at=datetime.combine(week_starts + timedelta(days=6), time(23, 59, 59), zone),
    )
    Item.objects.bulk_create(
        Item(assignment=assignment, position=n, exercise=bank[each.exercise], points=each.points)
        for n, each in enumerate(plan.problems, 1)
    )
