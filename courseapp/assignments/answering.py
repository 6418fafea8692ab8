"""Everything that changes a person's work: an answer, a hint, the solution, a second grading."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from courseapp.assignments import grading
from courseapp.assignments.models import Submission, Verdict
from courseapp.assignments.work import Part, StaleWorkError, Work

MAX_UNREADABLE = 100  # kept for each part; later ones get their message all the same

P = ParamSpec("P")


class RefusedError(Exception):
    """Nothing was stored and no attempt was used. The message tells the student why."""


def _on_current_work(
    step: Callable[Concatenate[Work, P], None],
) -> Callable[Concatenate[Work, P], None]:
    """Decides afresh whenever another request got in first."""

    @wraps(step)
    def retrying(work: Work, /, *args: P.args, **kwargs: P.kwargs) -> None:
        while True:
            try:
                return step(work, *args, **kwargs)
            except StaleWorkError:
                work.reload()

    return retrying


@_on_current_work
def submit(work: Work, part_id: str, answer: dict[str, str]) -> None:
    part = work.part(part_id)
    if not part.can_answer and part.tries and part.tries[-1].answer == answer:
        return  # the second half of a double click
    _require_open(work, part)
    if grading.is_too_long(answer):
        raise RefusedError(grading.TOO_LONG)
    submission = Submission(
        variant_id=work.variant.pk,
        part=part_id,
        answer=answer,
        hints_taken=part.hints_taken,
        submitted_at=work.now,
    )
    grading.grade(work, submission, work.submissions)
    _require_new(part, submission)
    _store(work, submission)


@_on_current_work
def take_hint(work: Work, part_id: str, number: int) -> None:
    """The request names the hint, from 1, so that a double click does not buy two."""
    part = work.part(part_id)
    if part.next_hint and number == part.hints_taken + 1:
        with work.change(hints={**work.variant.hints, part_id: number}):
            pass


@_on_current_work
def show_solution(work: Work) -> None:
    if work.access.is_released and work.variant.solution_shown_at is None:
        with work.change(solution_shown_at=work.now):
            pass


@_on_current_work
def grade_waiting(work: Work) -> None:
    """Grades again the submissions that met a fault, each as of the time it was sent."""
    grades = [
        grading.grade(work, submission, work.submissions[:index])
        for index, submission in enumerate(work.submissions)
        if submission.grade.verdict == Verdict.WAITING
    ]
    if grades:
        with work.change(credit=work.credit_for(work.submissions)):
            for grade in grades:
                grade.save()


def _require_open(work: Work, part: Part) -> None:
    if not work.access.can_answer:
        raise RefusedError("This was not submitted, because the assignment has closed.")
    if not work.is_open:
        raise RefusedError("This was not submitted, because the solution has been shown.")
    if part.is_correct:
        raise RefusedError("This was not submitted, because you have already got this part right.")
    if not part.can_answer:
        raise RefusedError("This was not submitted, because you have no attempts left.")


def _require_new(part: Part, submission: Submission) -> None:
    if submission.grade.verdict == Verdict.INVALID:
        if len(part.submissions) - len(part.tries) >= MAX_UNREADABLE:
            raise RefusedError(submission.grade.message)
    elif any(_repeats(submission, earlier) for earlier in part.tries):
        raise RefusedError("You have already tried this answer, so it used no attempt.")


def _repeats(new: Submission, old: Submission) -> bool:
    """An old answer is new again if it now earns more, as it can by follow-through."""
    fingerprint = new.grade.fingerprint
    same = new.answer == old.answer or (fingerprint != "" and fingerprint == old.grade.fingerprint)
    return same and new.grade.credit <= old.grade.credit


def _store(work: Work, submission: Submission) -> None:
    grade, history = submission.grade, [*work.submissions, submission]
    fields = {} if grade.verdict == Verdict.INVALID else {"credit": work.credit_for(history)}
    with work.change(**fields):
        submission.save(force_insert=True)
        grade.save(force_insert=True)
    work.submissions = history
