"""Changing what an assignment holds. Students' work is never removed with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from django.db import transaction
from django.db.models import F, Max, ProtectedError, Q, QuerySet

from courseapp.assignments.models import Assignment, Item, Variant
from courseapp.courses.models import Role
from courseapp.library.models import Exercise

MAX_ITEMS = 200
OF_STUDENTS = Q(enrolment__role=Role.STUDENT, enrolment__stands_in_for=None)


class BuildError(Exception):
    """Nothing was changed. The message says why."""


@dataclass(frozen=True)
class Slot:
    """One problem, or one pool of them."""

    items: list[Item]

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def is_pool(self) -> bool:
        return self.first.pool is not None

    @property
    def rows(self) -> QuerySet[Item]:
        return Item.objects.filter(pk__in=[item.pk for item in self.items])


def slots_of(assignment: Assignment) -> list[Slot]:
    items = assignment.items.select_related("exercise")
    return [Slot(list(each)) for _, each in groupby(items, lambda item: item.pool or -item.pk)]


def has_begun(assignment: Assignment) -> bool:
    return _is_worked_on(assignment, assignment.items.all())


@transaction.atomic
def add(
    assignment: Assignment, exercises: Sequence[Exercise], points: Decimal, pick: int | None = None
) -> None:
    """With `pick`, as a pool of which each student gets that many."""
    _lock(assignment)
    _require_unsat(assignment)
    if assignment.items.filter(exercise__in=exercises).exists():
        raise BuildError("One of those is already in this assignment.")
    if assignment.items.count() + len(exercises) > MAX_ITEMS:
        raise BuildError(f"An assignment holds at most {MAX_ITEMS} problems.")
    if pick is not None:
        _require_choice(pick, len(exercises))
    last = assignment.items.aggregate(at=Max("position", default=0), pool=Max("pool", default=0))
    shared = {"pool": last["pool"] + 1, "pick": pick} if pick else {}
    Item.objects.bulk_create(
        Item(assignment=assignment, position=position, exercise=each, points=points, **shared)
        for position, each in enumerate(exercises, last["at"] + 1)
    )


@transaction.atomic
def set_pick(assignment: Assignment, slot: Slot, pick: int) -> None:
    _require_choice(pick, len(slot.items))
    if _is_worked_on(assignment, slot.rows):
        raise BuildError("Students have begun this pool, so the number that each gets is fixed.")
    _clear(slot.rows)
    slot.rows.update(pick=pick)


@transaction.atomic
def move(assignment: Assignment, slot: Slot, steps: int) -> None:
    _lock(assignment)
    _require_unsat(assignment)
    slots = slots_of(assignment)
    index = slots.index(slot)
    slots.insert(max(0, index + steps), slots.pop(index))
    _renumber(assignment, slots)


@transaction.atomic
def remove(assignment: Assignment, slot: Slot) -> None:
    _lock(assignment)
    if _is_worked_on(assignment, slot.rows):
        raise BuildError("Students have begun this, so it cannot be removed. Void it instead.")
    _clear(slot.rows)
    slot.rows.delete()
    _renumber(assignment, slots_of(assignment))


@transaction.atomic
def delete(assignment: Assignment) -> None:
    marked = assignment.scores.filter(OF_STUDENTS).exclude(override=None, is_excused=False)
    if has_begun(assignment) or marked.exists():
        raise BuildError("Students have work or marks in this, so it cannot be deleted.")
    _clear(assignment.items.all())
    try:
        assignment.sittings.all().delete()
        assignment.scores.all().delete()
        assignment.delete()
    except ProtectedError as error:
        raise BuildError("The gradebook's history names this, so it cannot be deleted.") from error


def _is_worked_on(assignment: Assignment, items: QuerySet[Item]) -> bool:
    touched = Variant.objects.filter(OF_STUDENTS, item__in=items, revision__gt=0)
    return touched.exists() or assignment.sittings.filter(OF_STUDENTS).exists()


def _require_unsat(assignment: Assignment) -> None:
    if assignment.sittings.filter(OF_STUDENTS).exists():
        raise BuildError("Students have started this, so only its points can change.")


def _require_choice(pick: int, size: int) -> None:
    if pick >= size:
        raise BuildError(f"A pool from which each student gets {pick} needs {pick + 1} or more.")


def _clear(items: QuerySet[Item]) -> None:
    """What staff tried out becomes their practice, since a submission is never deleted."""
    variants = Variant.objects.filter(item__in=items)
    variants.filter(revision=0).delete()
    variants.exclude(OF_STUDENTS).update(item=None)


def _renumber(assignment: Assignment, slots: list[Slot]) -> None:
    """Out of the way first, because no two items may share a position even for a moment."""
    assignment.items.update(position=F("position") + MAX_ITEMS)
    items = [item for slot in slots for item in slot.items]
    for position, item in enumerate(items, 1):
        item.position = position
    Item.objects.bulk_update(items, ["position"])


def _lock(assignment: Assignment) -> None:
    Assignment.objects.select_for_update().get(pk=assignment.pk)
