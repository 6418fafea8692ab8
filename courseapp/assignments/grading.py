"""The bridge from a stored submission to the grader. A fault in the grader is never a zero."""

import logging
from collections.abc import Sequence

from courseapp.assignments.models import Grade, Submission, Verdict
from courseapp.assignments.work import Work, attempts_among
from exercises.parts.results import Reading

logger = logging.getLogger(__name__)

MAX_LENGTH = 2000
TOO_LONG = f"This is too long: a box holds at most {MAX_LENGTH:,} characters."


def is_too_long(answer: dict[str, str]) -> bool:
    return any(len(text) > MAX_LENGTH for text in answer.values())


def read(work: Work, part_id: str, answer: dict[str, str]) -> Reading:
    if is_too_long(answer):
        return Reading(readable=False, message=TOO_LONG)
    return work.problem.read(part_id, answer)


def grade(work: Work, submission: Submission, earlier: Sequence[Submission]) -> Grade:
    """Gives the submission a grade, not yet saved."""
    try:
        fields = _judge(work, submission, earlier)
    except Exception:
        logger.exception("Grading failed on variant %s, part %s", work.variant.pk, submission.part)
        fields = {"verdict": Verdict.WAITING}
    return Grade(submission=submission, version_id=work.variant.version_id, **fields)


def _judge(work: Work, submission: Submission, earlier: Sequence[Submission]) -> dict[str, object]:
    problem, part, answer = work.problem, submission.part, submission.answer
    result = problem.grade(part, answer, attempts_among(earlier))
    can_recur = result.verdict in ("partial", "incorrect")
    return {
        "verdict": result.verdict,
        "credit": round(result.credit, 12),
        "fingerprint": problem.read(part, answer).fingerprint if can_recur else "",
        "read_as": result.read_as,
        "message": result.message,
        "mistake": result.mistake,
        "picture": result.picture,
    }
