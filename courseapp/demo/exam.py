"""The demo's timed exam, which some of the class have sat and some are sitting."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from courseapp.assignments import answering, sittings
from courseapp.assignments.defaults import new_assignment
from courseapp.assignments.drafts import Stamp
from courseapp.assignments.models import Assignment, Kind
from courseapp.assignments.staff import building
from courseapp.assignments.work import Work
from courseapp.courses.models import Course, Enrolment
from exercises.parts.forms import VALUE, Entry

FOR_EVERYONE = ["sprinkler-reach", "mean-and-variance-tied"]
POOL = ["commute-times", "horse-kicks", "knocking-on-doors"]
IN_WORDS = "the largest one, I think?"


def add_exam(course: Course, now: datetime) -> Assignment:
    exam = new_assignment(course, Kind.EXAM, now)
    exam.slug, exam.title, exam.is_published, exam.time_limit = "midterm", "Midterm exam", True, 45
    exam.description = "Sit it when you like, once. You need a calculator, but no software."
    exam.opens_at, exam.due_at = now - timedelta(days=2), exam.due_at + timedelta(days=3)
    exam.save()
    bank = {each.slug: each for each in course.exercises.all()}
    building.add(exam, [bank[slug] for slug in FOR_EVERYONE], Decimal(15))
    building.add(exam, [bank[slug] for slug in POOL], Decimal(10), pick=1)
    return exam


def simulate_exam(exam: Assignment, students: Sequence[Enrolment], now: datetime) -> None:
    """Every third is still at it. The first leaves an answer in words, for staff to mark."""
    chance = Random(0)
    for number, student in enumerate(students, 1):
        is_sitting = number % 3 == 0
        minutes_ago = chance.uniform(6, 15) if is_sitting else chance.uniform(100, 2000)
        started = now - timedelta(minutes=minutes_ago)
        sitting = sittings.start(student, exam, started)
        for variant in student.variants.filter(item__assignment=exam):
            work = Work(variant, started + timedelta(minutes=chance.uniform(2, 6)))
            _answer(work, chance, in_words=number == 1 and variant.item == exam.items.first())
        if not is_sitting:
            sittings.end(sitting, started + timedelta(minutes=chance.uniform(20, 44)))
            sittings.grade(sitting)


def _answer(work: Work, chance: Random, *, in_words: bool) -> None:
    for question in [part.question for part in work.parts]:
        mistakes = work.problem.wrong_answers(question.id)
        answer = work.problem.right_answer(question.id)
        if in_words and isinstance(question.form, Entry):
            answer, in_words = {VALUE: IN_WORDS}, False
        elif mistakes and chance.random() < 0.3:
            answer = chance.choice(mistakes)
        answering.save(work, question.id, dict(answer), Stamp(0))
