import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from courseapp.assignments import sittings
from courseapp.assignments.answering import save
from courseapp.assignments.drafts import Stamp
from courseapp.assignments.models import Kind, Release
from courseapp.assignments.work import Work


class Visitor:
    """A member of the course, at its pages."""

    def __init__(self, enrolment):
        self.enrolment, self.client = enrolment, enrolment.client

    def url(self, route, *args):
        return reverse(route, args=[self.enrolment.course_id, *args])

    def get(self, route, *args, **query):
        return self.client.get(self.url(route, *args), query)

    def page(self, route, *args, **query):
        response = self.get(route, *args, **query)
        assert response.status_code == 200
        return response.getvalue().decode()

    def post(self, route, *args, **fields):
        return self.client.post(self.url(route, *args), fields, follow=True)

    def csv(self, route="gradebook_csv", *args, **query):
        text = self.page(route, *args, **query).lstrip("\ufeff")
        return list(csv.reader(io.StringIO(text, newline="")))

    def grades(self):
        """The plain export, by username and header."""
        header, *rows = self.csv()
        return {row[4]: dict(zip(header, row, strict=True)) for row in rows}


@pytest.fixture
def staff(instructor):
    return Visitor(instructor)


@pytest.fixture
def ada(student):
    return Visitor(student)


@pytest.fixture
def pass_deadline(time_machine):
    return lambda assignment: time_machine.move_to(assignment.due_at + timedelta(hours=1))


@pytest.fixture
def exam(assign):
    held = dict.fromkeys(["verdicts", "scores_shown", "solutions"], Release.HELD)
    return assign("half", slug="exam", kind=Kind.EXAM, time_limit=60, **held)


@pytest.fixture
def sit(exam):
    def sit(student, text):
        sitting = sittings.start(student, exam, timezone.now())
        variant = student.variants.get(item__assignment=exam)
        save(Work(variant, timezone.now()), "number", {"value": text}, Stamp(0))
        sittings.end(sitting, timezone.now())
        sittings.grade(sitting)
        return variant

    return sit


def release(exam):
    exam.released = ["verdicts", "scores_shown", "solutions"]
    exam.save()
