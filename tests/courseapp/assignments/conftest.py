from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from courseapp.assignments import sweeps
from courseapp.assignments.defaults import new_assignment
from courseapp.assignments.models import Kind
from courseapp.assignments.timetable import RELEASES
from tests.courseapp.student import Sheet

NINE = datetime(2030, 3, 4, 9, tzinfo=UTC)


def url_of(route, assignment, *more):
    return reverse(route, args=[assignment.course_id, assignment.slug, *more])


def sweep():
    while sweeps.close_exams():
        pass


def save(sheet, value, part="number", **stamp):
    """As a tab that is up to date, unless the stamp says otherwise."""
    sheet.variant.refresh_from_db()
    revision = sheet.variant.draft.get(part, {}).get("revision", 0)
    fields = value if isinstance(value, dict) else {"value": value}
    return sheet.post("save", part, **fields, **{"_revision": revision, **stamp})


@pytest.fixture(autouse=True)
def at(time_machine):
    """Sets the clock to so long after nine, when the exam opens."""

    def at(**since):
        time_machine.move_to(NINE + timedelta(**since), tick=False)

    at()
    return at


@pytest.fixture
def set_exam(assign, course):
    """With an exam's defaults: an hour's work, between nine and eleven."""

    def set_exam(*slugs, **settings):
        defaults = new_assignment(course, Kind.EXAM, timezone.now())
        policies = {name: getattr(defaults, name) for name in ("kind", *RELEASES)}
        dates = {"opens_at": NINE, "due_at": NINE + timedelta(hours=2), "time_limit": 60}
        return assign(*slugs, slug="exam", **policies | dates | settings)

    return set_exam


@pytest.fixture
def exam(set_exam):
    return set_exam("half", "waiting-times", "square")


@pytest.fixture
def sit(student):
    """Presses Start, and returns the student's problems."""

    def sit(exam, student=student, **fields):
        student.client.post(url_of("exam_start", exam), fields)
        variants = student.variants.filter(item__assignment=exam).order_by("item__position")
        return [Sheet(student.client, variant) for variant in variants]

    return sit


@pytest.fixture
def finish(at, instructor):
    """Runs the clock out and releases everything."""

    def finish(exam):
        at(hours=3)
        sweep()
        instructor.client.post(url_of("assignment_release", exam), {"release": list(RELEASES)})

    return finish
