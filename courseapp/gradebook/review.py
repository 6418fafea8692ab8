"""One student's work on one assignment, as staff see it."""

import logging
from dataclasses import dataclass
from datetime import datetime

from courseapp.assignments import grading
from courseapp.assignments.models import Assignment, Submission, Verdict
from courseapp.assignments.presenting import ShownAnswer, element_id, shown_answer
from courseapp.assignments.progress import ProblemStanding, problem_standings
from courseapp.assignments.work import Part, Work
from courseapp.courses.models import Enrolment

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PartReview:
    id: str  # unique on the page
    state: Part
    answers: list[ShownAnswer]
    key: str  # Markdown

    @property
    def last_try(self) -> dict[str, str]:
        return self.state.tries[-1].answer if self.state.tries else {}

    @property
    def waiting(self) -> list[Submission]:
        return [each for each in self.state.submissions if each.grade.outcome == Verdict.WAITING]


@dataclass(frozen=True)
class ProblemReview:
    standing: ProblemStanding
    work: Work | None  # None if the student never opened the problem
    parts: list[PartReview]

    @property
    def is_waiting(self) -> bool:
        return any(part.waiting for part in self.parts)


def review(student: Enrolment, assignment: Assignment, now: datetime) -> list[ProblemReview]:
    variants = student.variants.filter(item__assignment=assignment)
    works = {
        variant.item.position: Work(variant, now)
        for variant in variants.select_related("item__assignment", "version")
        if variant.item
    }
    return [
        ProblemReview(
            standing, work := works.get(standing.number), part_reviews(work) if work else []
        )
        for standing in problem_standings(assignment, student)
    ]


def part_reviews(work: Work) -> list[PartReview]:
    keys = _keys(work)
    return [
        PartReview(
            element_id(work, part.question.id),
            part,
            [shown_answer(part.question, each) for each in part.submissions],
            keys.get(part.question.id, ""),
        )
        for part in work.parts
    ]


def why_waiting(work: Work, submission: Submission) -> str:
    if grading.is_readable(work, submission.part, submission.answer):
        return "A fault in the grader left it ungraded. The server’s log has the details."
    return f"It could not be read. {grading.read(work, submission.part, submission.answer).message}"


def _keys(work: Work) -> dict[str, str]:
    """A fault that left an answer waiting must not also hide the page that shows it."""
    try:
        return {question.id: solution.key for question, solution in work.problem.solutions()}
    except Exception:
        logger.exception("No key could be worked out for variant %s", work.variant.pk)
        return {}
