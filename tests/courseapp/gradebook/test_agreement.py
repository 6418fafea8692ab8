"""Random terms, in which every page and export must give the total worked out here afresh."""

import math
import random
import re
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest
from django.utils import timezone

from courseapp.assignments.models import Release
from courseapp.gradebook.models import Placement
from courseapp.roster.tables import read_table
from tests.courseapp.gradebook.conftest import Visitor


class Term:
    def __init__(self, course, students, assign, chance):
        self.course, self.students, self.assign, self.chance = course, students, assign, chance
        self.categories = [
            course.categories.create(
                name=f"C{n}", weight=chance.choice([5, 30, 45]), drop_lowest=chance.randrange(3)
            )
            for n in range(chance.randrange(4))
        ]
        self.counted = {student: {} for student in students}
        for n in range(8):
            chance.choice([self.add_assignment, self.add_assignment, self.add_typed_column])(n)

    def add_assignment(self, n):
        chance, now = self.chance, timezone.now()
        is_due, is_held = chance.random() < 0.8, chance.random() < 0.15
        assignment = self.assign(
            "half",
            slug=f"work-{n}",
            opens_at=now - timedelta(days=9),
            due_at=now + timedelta(days=-2 if is_due else 2),
            scores_shown=Release.HELD if is_held else Release.AT_ONCE,
        )
        possible, category = chance.choice([3, 10, 45]), self.any_category()
        assignment.items.update(points=possible)
        Placement.objects.create(assignment=assignment, category=category)
        for student in self.students:
            points, is_excused = self.any_points(possible), chance.random() < 0.1
            if is_extended := chance.random() < 0.1:
                assignment.extensions.create(enrolment=student, due_at=now + timedelta(days=5))
            if points is not None or is_excused:
                kind = {chance.choice(["earned", "override"]): points}
                student.scores.create(
                    assignment=assignment, points=points or 0, is_excused=is_excused, **kind
                )
            if is_due and not (is_held or is_excused or is_extended):
                self.count(student, category, points, possible)

    def add_typed_column(self, n):
        possible, category = self.chance.choice([7, 100]), self.any_category()
        column = self.course.typed_columns.create(
            title=f"Paper {n}",
            possible=possible,
            category=category,
            is_released=self.chance.random() < 0.8,
        )
        for student in self.students:
            points = self.any_points(possible)
            if is_excused := self.chance.random() < 0.1:
                column.marks.create(enrolment=student, points=None)
            elif points is not None:
                column.marks.create(enrolment=student, points=points)
            if column.is_released and not is_excused:
                self.count(student, category, points, possible)

    def any_category(self):
        return self.chance.choice([*self.categories * 4, None])

    def any_points(self, possible):
        points = Decimal(self.chance.randint(-50, 100 * possible)) / 100
        return self.chance.choice([None, 0, points, points, points, points])

    def count(self, student, category, points, possible):
        if category or not self.categories:
            self.counted[student].setdefault(category, []).append((Fraction(points or 0), possible))

    def total(self, student):
        parts = [
            (Fraction(category.weight), best_share(pairs, category.drop_lowest))
            if category
            else (1, best_share(pairs, 0))
            for category, pairs in self.counted[student].items()
        ]
        if not parts:
            return None
        exact = 10_000 * sum(w * share for w, share in parts) / sum(w for w, _ in parts)
        return Decimal(math.floor(abs(exact) + Fraction(1, 2))) / (100 if exact >= 0 else -100)


def best_share(pairs, drop):
    choices = combinations(pairs, max(1, len(pairs) - drop))
    return max(sum(e for e, _ in kept) / sum(p for _, p in kept) for kept in choices)


def number(text):
    return None if text in ("", "-") else Decimal(text)


def found(pattern, page):
    match = re.search(pattern, page)
    return number(match[1] if match else "")


@pytest.mark.parametrize("seed", range(15))
def test_gradebook_student_page_and_exports_give_the_same_totals(
    seed, course, enrol, assign, staff
):
    students = [enrol(f"s{n}", email=f"s{n}@example.org") for n in range(5)]
    term = Term(course, students, assign, random.Random(seed))
    expected = [term.total(student) for student in students]
    own = r'class="standing"><b>([-\d.]+)%'
    rows = re.findall(r'<tr><th scope="row"><a.*', staff.page("gradebook"))
    shown = {
        "gradebook": [found(r'class="total">([-\d.]+)%', row) for row in rows],
        "own page": [found(own, Visitor(each).page("my_grades")) for each in students],
        "staff's copy": [found(own, staff.page("student_grades", each.pk)) for each in students],
    }
    tables = {"csv": staff.csv(), "xlsx": read_table(staff.get("gradebook_xlsx").content)}
    for name, (header, *body) in tables.items():
        shown[name] = [number(row[header.index("Total (%)")]) for row in body]
    for lms, column in {"canvas": -1, "moodle": -1, "blackboard": -1, "brightspace": -2}.items():
        shown[lms] = [number(row[column]) for row in staff.csv("lms_csv", lms, total=1)[-5:]]
    assert shown == dict.fromkeys(shown, expected)
