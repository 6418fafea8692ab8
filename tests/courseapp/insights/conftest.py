from dataclasses import replace
from decimal import Decimal

import pytest
from django.utils import timezone

from courseapp.assignments.answering import submit
from courseapp.assignments.work import Work
from courseapp.gradebook import regrading
from courseapp.insights import groups, naming
from courseapp.library.publishing import publish_exercise
from tests.courseapp.gradebook.conftest import Visitor

CEILING = """# Written for week two.
title = "A ceiling"
topics = ["uniform"]
statement = 'You observe @{sample} on $[0, @{c}\\theta]$.'

[constants]
c = { choose = [2, 3, 4, 5] }   # keep these small

[model]
distribution = "Uniform(low=0, high=c*theta)"
parameters = { theta = "(0, inf)" }

[sample]
size = 8
truth = { theta = 2 }

[[part]]
ask = "estimator"
"""


@pytest.fixture
def staff(instructor):
    return Visitor(instructor)


@pytest.fixture
def ceiling(course, assign):
    exercise = publish_exercise(course, "ceiling", CEILING)
    return assign().items.create(position=1, exercise=exercise, points=10)


@pytest.fixture
def answer(ceiling, enrol, course):
    """A new student, whose constant is c, sends these."""

    def answer(c, *texts, section=None):
        student = enrol(f"student{course.enrolments.count()}")
        if section:
            student.sections.add(course.sections.get_or_create(name=section)[0])
        version = ceiling.exercise.versions.latest()
        drawn = replace(version.parse().draw(c), constants=(("c", Decimal(c)),)).to_json()
        variant = student.variants.create(item=ceiling, version=version, drawn=drawn)
        for text in texts:
            submit(Work(variant, timezone.now()), "estimator", {"value": text})
        return variant

    return answer


def settle():
    while groups.sweep() or naming.sweep() or regrading.sweep():
        pass


def part_page(visitor, part="estimator", number=1):
    """Once the background process has done what the first visit asks of it."""
    visitor.get("insights_part", "homework", number, part)
    settle()
    return visitor.get("insights_part", "homework", number, part)
