from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assignments.drawing import graded_variant
from courseapp.courses.models import Course, Role
from courseapp.library.publishing import publish_exercise
from tests.courseapp import bank
from tests.courseapp.student import Sheet


@pytest.fixture
def course(db):
    return Course.objects.create(title="Statistics", time_zone="Europe/Helsinki")


@pytest.fixture
def enrol(course):
    """Enrols a new person. The enrolment's `client` is signed in as them."""

    def enrol(username, role=Role.STUDENT, course=course, **details):
        user = User.objects.create(username=username)
        enrolment = course.enrolments.create(user=user, role=role, **{"login": username, **details})
        enrolment.client = Client()
        enrolment.client.force_login(enrolment.user)
        return enrolment

    return enrol


@pytest.fixture
def student(enrol):
    return enrol("ada", first_name="Ada", last_name="Median")


@pytest.fixture
def instructor(enrol):
    return enrol("teacher", Role.INSTRUCTOR)


@pytest.fixture
def assign(course):
    """Sets an open homework of these exercises, worth ten points each."""

    def assign(*slugs, slug="homework", **settings):
        now = timezone.now()
        dates = {"opens_at": now - timedelta(days=1), "due_at": now + timedelta(days=1)}
        assignment = course.assignments.create(
            slug=slug, **{"title": slug.title(), "attempts": 3, **dates, **settings}
        )
        for position, name in enumerate(slugs, 1):
            exercise = publish_exercise(course, name, bank.EXERCISES[name])
            assignment.items.create(position=position, exercise=exercise, points=10)
        return assignment

    return assign


@pytest.fixture
def homework(assign):
    return assign("waiting-times", "half")


@pytest.fixture
def open_sheet(student):
    def open_sheet(assignment, number=1, student=student):
        variant = graded_variant(student, assignment.items.get(position=number))
        return Sheet(student.client, variant)

    return open_sheet


@pytest.fixture
def waiting_times(homework, open_sheet):
    return open_sheet(homework, 1)


@pytest.fixture
def half(homework, open_sheet):
    return open_sheet(homework, 2)
