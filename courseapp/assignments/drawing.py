"""Drawing a problem for a person. A graded one is drawn once; practice as often as they like."""

import secrets
from datetime import datetime
from typing import Any

from courseapp.assignments.access import FREE_PRACTICE, practice_bank
from courseapp.assignments.models import Item, Variant
from courseapp.assignments.work import Work
from courseapp.courses.models import Enrolment
from courseapp.library.models import Exercise


def graded_variant(enrolment: Enrolment, item: Item) -> Variant:
    """Of two tabs that open together, both get the variant that was stored first."""
    return enrolment.variants.get_or_create(item=item, defaults=_draw(item.exercise))[0]


def open_practice(enrolment: Enrolment, slugs: list[str], now: datetime) -> dict[str, Work]:
    """The current practice on each of these exercises that is free for it."""
    return {
        exercise.slug: Work(practice_variant(enrolment, exercise), now, FREE_PRACTICE)
        for exercise in practice_bank(enrolment, now).filter(slug__in=slugs)
    }


def practice_variant(enrolment: Enrolment, exercise: Exercise) -> Variant:
    drawn = enrolment.variants.filter(item=None, version__exercise=exercise)
    return drawn.select_related("version").last() or redraw(enrolment, exercise)


def redraw(enrolment: Enrolment, exercise: Exercise) -> Variant:
    return enrolment.variants.create(**_draw(exercise))


def _draw(exercise: Exercise) -> dict[str, Any]:
    version = exercise.versions.latest()
    return {"version": version, "drawn": version.parse().draw(secrets.randbits(63)).to_json()}
