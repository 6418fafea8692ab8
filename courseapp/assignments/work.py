"""A person's work on one variant: what they have sent, and what is still open to them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.db import transaction
from django.http import Http404

from courseapp.assignments.access import Access, access_to_variant
from courseapp.assignments.models import Submission, Variant, Verdict
from courseapp.assignments.scores import update_score
from exercises.parts.forms import Hint, Question
from exercises.parts.results import Attempt

GRADED = (Verdict.CORRECT, Verdict.PARTIAL, Verdict.INCORRECT)


class StaleWorkError(Exception):
    """Another request changed the variant after this one read it."""


@dataclass(frozen=True)
class Part:
    question: Question
    submissions: list[Submission]  # oldest first
    tries: list[Submission]  # those of them that took an attempt
    limit: int | None
    hints_taken: int
    is_open: bool  # whether the problem as a whole takes answers

    @property
    def is_correct(self) -> bool:
        return any(each.grade.verdict == Verdict.CORRECT for each in self.tries)

    @property
    def attempts_left(self) -> int | None:
        return None if self.limit is None else max(0, self.limit - len(self.tries))

    @property
    def can_answer(self) -> bool:
        return self.is_open and not self.is_correct and self.attempts_left != 0

    @property
    def hints(self) -> tuple[Hint, ...]:
        return self.question.hints[: self.hints_taken]

    @property
    def next_hint(self) -> Hint | None:
        remaining = self.question.hints[self.hints_taken :]
        return remaining[0] if remaining and self.can_answer else None


class Work:
    def __init__(self, variant: Variant, now: datetime, access: Access | None = None) -> None:
        self.variant = variant
        self.now = now
        self.access = access or access_to_variant(variant, now)
        self.problem = variant.pose()
        self.submissions = self._stored_submissions()

    @property
    def is_open(self) -> bool:
        return self.access.can_answer and self.variant.solution_shown_at is None

    @property
    def shows_solution(self) -> bool:
        return self.access.is_released and self.variant.solution_shown_at is not None

    @property
    def attempts(self) -> list[Attempt]:
        return attempts_among(self.submissions)

    @property
    def parts(self) -> list[Part]:
        return [self._part(question) for question in self.problem.questions(self.attempts)]

    def part(self, part_id: str) -> Part:
        """A part that has not opened yet is as absent as one that does not exist."""
        for question in self.problem.questions(self.attempts):
            if question.id == part_id:
                return self._part(question)
        raise Http404

    def reload(self) -> None:
        self.variant.refresh_from_db(fields=["hints", "solution_shown_at", "credit", "revision"])
        self.submissions = self._stored_submissions()

    @contextmanager
    def change(self, **fields: object) -> Iterator[None]:
        """A transaction that sets these fields of the variant, and keeps the score in step.

        It goes ahead only if the variant's revision is still the one that was read. So whatever
        was decided from this work, such as that an attempt is left, holds when it is stored.
        """
        variant, credit_before = self.variant, self.variant.credit
        fields["revision"] = variant.revision + 1
        unchanged = Variant.objects.filter(pk=variant.pk, revision=variant.revision)
        with transaction.atomic():
            if not unchanged.update(**fields):
                raise StaleWorkError
            yield
            if variant.item and fields.get("credit", credit_before) != credit_before:
                update_score(variant.enrolment_id, variant.item.assignment_id)
        for name, value in fields.items():
            setattr(variant, name, value)

    def credit_for(self, submissions: Iterable[Submission]) -> Decimal:
        return round(self.problem.credit(attempts_among(submissions)), 8)

    def _stored_submissions(self) -> list[Submission]:
        if self.variant.revision == 0:
            return []
        stored = Submission.objects.filter(variant_id=self.variant.pk)
        return list(stored.select_related("grade").order_by("pk"))

    def _part(self, question: Question) -> Part:
        sent = [each for each in self.submissions if each.part == question.id]
        limits = [limit for limit in (question.attempts, self.access.attempts) if limit]
        return Part(
            question,
            submissions=sent,
            tries=[each for each in sent if each.grade.verdict != Verdict.INVALID],
            limit=min(limits, default=None),
            hints_taken=self.variant.hints.get(question.id, 0),
            is_open=self.is_open,
        )


def attempts_among(submissions: Iterable[Submission]) -> list[Attempt]:
    return [
        Attempt(each.part, each.answer, each.grade.credit, each.hints_taken)
        for each in submissions
        if each.grade.verdict in GRADED
    ]
