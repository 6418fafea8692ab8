"""How the demo course is totalled, with one column of marks from paper."""

import random

from courseapp.assignments.models import Kind
from courseapp.courses.models import Course
from courseapp.gradebook.models import Placement

CUTOFFS = {"A": 85, "B": 70, "C": 55, "D": 45, "F": 0}


def add_scheme(course: Course, chance: random.Random) -> None:
    homework = course.categories.create(name="Homework", weight=40, drop_lowest=1)
    tests = course.categories.create(name="Tests", weight=60)
    Placement.objects.bulk_create(
        Placement(assignment=each, category=homework if each.kind == Kind.HOMEWORK else tests)
        for each in course.assignments.all()
    )
    for letter, minimum in CUTOFFS.items():
        course.cutoffs.create(letter=letter, minimum=minimum)
    paper = course.typed_columns.create(
        title="Test on paper", possible=50, category=tests, is_released=True
    )
    for student in course.enrolments.students().order_by("pk"):
        paper.marks.create(enrolment=student, points=chance.randint(48, 100) / 2)
