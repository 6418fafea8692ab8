"""What a student's total is. The gradebook, the student's page and every export ask here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from typing import NamedTuple

from courseapp.assignments.points import round_points

ZERO = Decimal(0)


@dataclass(frozen=True, eq=False)
class Group:
    """A category, as far as the arithmetic is concerned."""

    name: str
    weight: Decimal
    drop_lowest: int = 0


@dataclass(frozen=True)
class Scheme:
    groups: tuple[Group, ...]
    cutoffs: tuple[tuple[str, Decimal], ...] = ()  # each letter and its minimum, highest first

    def letter(self, percent: Decimal) -> str:
        return next((letter for letter, minimum in self.cutoffs if percent >= minimum), "")


class Counted(NamedTuple):
    """A mark that counts. Work that is excused, not yet due or not released makes none."""

    column: int
    group: Group
    earned: Decimal
    possible: Decimal


class Subtotal(NamedTuple):
    group: Group
    earned: Decimal
    possible: Decimal
    dropped: tuple[int, ...]  # columns

    @property
    def percent(self) -> Decimal:
        return round_points(100 * self.earned / self.possible)


class Total(NamedTuple):
    percent: Decimal | None  # None until something counts
    letter: str
    subtotals: tuple[Subtotal, ...]  # of the groups in which something counts

    @property
    def dropped(self) -> set[int]:
        return {column for subtotal in self.subtotals for column in subtotal.dropped}

    @property
    def weight(self) -> Decimal:
        return sum((subtotal.group.weight for subtotal in self.subtotals), ZERO)


def total(scheme: Scheme, marks: Sequence[Counted]) -> Total:
    """The weighted mean of the groups' shares. It is rounded once, and the letter follows that."""
    grouped: defaultdict[Group, list[Counted]] = defaultdict(list)
    for mark in marks:
        grouped[mark.group].append(mark)
    every = (_subtotal(group, grouped[group]) for group in scheme.groups if group in grouped)
    subtotals = tuple(subtotal for subtotal in every if subtotal.possible)
    percent = _weighted_percent(subtotals)
    return Total(percent, "" if percent is None else scheme.letter(percent), subtotals)


def _weighted_percent(subtotals: Sequence[Subtotal]) -> Decimal | None:
    """One division, at the end: thirds cut short could tip a total that lies on a half."""
    weight = sum(each.group.weight for each in subtotals)
    if not weight:
        return None
    top, bottom = ZERO, Decimal(1)
    with localcontext(prec=MAX_PREC):
        for group, earned, possible, _ in subtotals:
            top, bottom = top * possible + group.weight * earned * bottom, bottom * possible
        top, bottom = 100 * top, weight * bottom
    return round_points(top / bottom)


def _subtotal(group: Group, marks: list[Counted]) -> Subtotal:
    """Drops the marks whose loss leaves the best share, so dropping never hurts.

    With unequal points these need not be the lowest percentages. Dinkelbach's method finds them:
    drop the marks that fall furthest short of the share so far, until the share stops rising.
    """
    _, _, earned, possible = zip(*marks, strict=True)
    whole = Subtotal(group, sum(earned, ZERO), sum(possible, ZERO), ())
    candidates = [mark for mark in marks if mark.possible]  # extra credit is never dropped
    count = min(group.drop_lowest, len(candidates) - 1)
    if count < 1:
        return whole
    best = _without(whole, _furthest_short(candidates, whole)[:count])
    while True:
        trial = _without(whole, _furthest_short(candidates, best)[:count])
        if not _beats(trial, best):
            return whole if _beats(whole, best) else best  # a penalty weighs more in a small total
        best = trial


def _beats(one: Subtotal, other: Subtotal) -> bool:
    return one.earned * other.possible > other.earned * one.possible


def _furthest_short(marks: list[Counted], of: Subtotal) -> list[Counted]:
    earned, possible = of.earned, of.possible
    return sorted(marks, key=lambda mark: mark.earned * possible - earned * mark.possible)


def _without(whole: Subtotal, dropped: list[Counted]) -> Subtotal:
    columns, _, earned, possible = zip(*dropped, strict=True)
    return Subtotal(
        whole.group, whole.earned - sum(earned), whole.possible - sum(possible), columns
    )
