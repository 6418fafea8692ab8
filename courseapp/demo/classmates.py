"""Simulated students. Their answers go through the same steps as anyone's."""

from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from courseapp.assignments.answering import RefusedError, submit
from courseapp.assignments.drawing import graded_variant
from courseapp.assignments.models import Assignment
from courseapp.assignments.work import Work
from courseapp.courses.models import Enrolment

NAMES = [
    tuple(name.split())
    for name in (
        *("Amara Median", "Bruno Quantile", "Chen Kernel", "Dalia Moment", "Emeka Prior"),
        *("Farah Residual", "Goran Margin", "Hana Sigma", "Ivo Bootstrap", "Jun Logit"),
        *("Kavya Variance", "Luc Outlier", "Mina Density", "Noor Posterior", "Omar Probit"),
        *("Pia Quartile", "Quinn Skew", "Rosa Entropy", "Sven Decile", "Tala Hessian"),
        *("Uma Jackknife", "Viktor Lasso", "Wen Tail", "Ximena Mode", "Yusuf Range"),
        *("Zoë Gradient", "André Spline", "Bea Cumulant", "Carlos Hazard", "Dev Pivot"),
    )
]
UNFORESEEN = ["sum(x)", "n * xbar", "x_1 + ... + x_n", "median(x)"]


def simulate(
    student: Enrolment,
    assignment: Assignment,
    now: datetime,
    chance: Random,
    skill: float,
    progress: float = 1,
) -> None:
    """Works through the first share `progress` of the problems, at some time while it was open."""
    items = list(assignment.items.all())
    started = min(now, assignment.due_at) - timedelta(hours=chance.uniform(5, 100))
    for item in items[: round(progress * len(items))]:
        work = Work(graded_variant(student, item), started + item.position * timedelta(minutes=20))
        seen: set[str] = set()
        # Answering one part can open another.
        while ids := [part.question.id for part in work.parts if part.question.id not in seen]:
            _try_part(work, ids[0], chance, skill)
            seen.add(ids[0])


def _try_part(work: Work, part_id: str, chance: Random, skill: float) -> None:
    if chance.random() > skill:
        if mistakes := work.problem.wrong_answers(part_id):
            known = dict(chance.choice(mistakes))
            _send(work, part_id, _unforeseen(work, part_id) or known, chance)
        if chance.random() > skill:
            return
    _send(work, part_id, dict(work.problem.right_answer(part_id)), chance)


def _unforeseen(work: Work, part_id: str) -> dict[str, str] | None:
    """Half the class makes mistakes that no author listed, for the instructor to find and name."""
    half, odd = divmod(work.variant.enrolment_id, 2)
    if odd and part_id.startswith("estimator"):
        return {"value": UNFORESEEN[half % len(UNFORESEEN)]}
    return None


def _send(work: Work, part_id: str, answer: dict[str, str], chance: Random) -> None:
    work.now += timedelta(seconds=chance.uniform(30, 150))
    with suppress(RefusedError):  # as when a wrong yes or no has used the only attempt
        submit(work, part_id, answer)
