"""What a person may do now. Every page and action asks here."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from django.db.models import QuerySet

from courseapp.assignments.models import Assignment, Item, Variant
from courseapp.courses.models import Enrolment
from courseapp.library.models import Exercise

Phase = Literal["upcoming", "open", "closed"]


@dataclass(frozen=True)
class Access:
    phase: Phase
    can_view: bool
    can_answer: bool
    is_released: bool  # whether solutions may be shown
    attempts: int | None = None  # for each part; None is no limit


FREE_PRACTICE = Access("open", can_view=True, can_answer=True, is_released=True)
WITHHELD_PRACTICE = Access("upcoming", can_view=False, can_answer=False, is_released=False)


def access_to(assignment: Assignment, enrolment: Enrolment, now: datetime) -> Access:
    phase = _phase(assignment, now)
    staff = enrolment.is_staff  # staff may try anything out; their work is in no gradebook
    return Access(
        phase,
        can_view=staff or phase != "upcoming",
        can_answer=staff or phase == "open",
        is_released=staff or phase == "closed",
        attempts=assignment.attempts,
    )


def access_to_variant(variant: Variant, now: datetime) -> Access:
    if variant.item is None:
        return FREE_PRACTICE if _is_free(variant, now) else WITHHELD_PRACTICE
    access = access_to(variant.item.assignment, variant.enrolment, now)
    if access.is_released and not _is_free(variant, now):
        return replace(access, is_released=False)
    return access


def practice_bank(enrolment: Enrolment, now: datetime) -> QuerySet[Exercise]:
    """The exercises that no unreleased assignment holds.

    The others are closed altogether, since endless free verdicts are as good as a solution.
    """
    unreleased = [
        assignment
        for assignment in enrolment.course.assignments.all()
        if not access_to(assignment, enrolment, now).is_released
    ]
    held = Item.objects.filter(assignment__in=unreleased).values("exercise_id")
    return enrolment.course.exercises.exclude(pk__in=held)


def _is_free(variant: Variant, now: datetime) -> bool:
    return practice_bank(variant.enrolment, now).filter(pk=variant.version.exercise_id).exists()


def _phase(assignment: Assignment, now: datetime) -> Phase:
    if now < assignment.opens_at:
        return "upcoming"
    return "open" if now <= assignment.due_at else "closed"
