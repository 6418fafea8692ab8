"""Which submissions count, in the form that the grader takes them."""

from collections.abc import Iterable
from decimal import Decimal

from courseapp.assignments.models import Submission, Verdict
from exercises import Problem
from exercises.parts.results import Attempt

GRADED = (Verdict.CORRECT, Verdict.PARTIAL, Verdict.INCORRECT)


def attempts_among(submissions: Iterable[Submission]) -> list[Attempt]:
    return [
        Attempt(each.part, each.answer, each.grade.counted_credit, each.hints_taken)
        for each in submissions
        if each.grade.outcome in GRADED
    ]


def credit_for(problem: Problem, submissions: Iterable[Submission]) -> Decimal:
    return round(problem.credit(attempts_among(submissions)), 8)
