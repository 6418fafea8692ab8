"""Which of an assignment's problems a student gets, and what they are worth."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from decimal import Decimal
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import QuerySet

from courseapp.assignments.models import Item, Status
from courseapp.assignments.points import points_earned, round_points

Credits = Mapping[int, Decimal | None]  # by item, for each variant that has been drawn


class Card(NamedTuple):
    """As much of an item as dealing and scoring need."""

    id: int
    position: int
    points: Decimal
    pool: int | None
    pick: int
    status: str

    @classmethod
    def of(cls, item: Item) -> "Card":
        return cls(*(getattr(item, name) for name in cls._fields))

    def earns(self, credit: Decimal | None) -> Decimal:
        return points_earned(self.points, credit) if self.status == Status.NORMAL else self.worth

    @property
    def worth(self) -> Decimal:
        return Decimal(0) if self.status == Status.VOID else self.points


def cards_of(items: QuerySet[Item]) -> list[Card]:
    return [Card(*row) for row in items.values_list(*Card._fields)]


def deal(cards: Sequence[Card], enrolment_id: int, drawn: Container[int]) -> list[Card]:
    """The same every time, so two tabs agree. A problem that has been drawn is never taken back."""

    def order(card: Card) -> tuple[bool, bool, bytes]:
        luck = blake2b(f"{enrolment_id} {card.id}".encode()).digest()
        return card.id not in drawn, card.status == Status.VOID, luck

    left = {card.id for pool in _pools(cards) for card in sorted(pool, key=order)[pool[0].pick :]}
    return [card for card in cards if card.id not in left]


def points_possible(cards: Sequence[Card]) -> Decimal:
    live = [card for card in cards if card.status != Status.VOID]
    singles = [card for card in live if card.pool is None]
    picked = [card for pool in _pools(live) for card in pool[: pool[0].pick]]
    return sum((card.points for card in singles + picked), Decimal(0))


def points_from(cards: Sequence[Card], enrolment_id: int, credits: Credits) -> Decimal:
    """Someone who was dealt a pool's void problem is judged on the rest, scaled to the total."""
    hand, possible = deal(cards, enrolment_id, credits), points_possible(cards)
    earned = sum((card.earns(credits.get(card.id)) for card in hand), Decimal(0))
    within_reach = sum(card.worth for card in hand)
    if within_reach == possible:
        return earned
    return round_points(earned * possible / within_reach) if within_reach else possible


def _pools(cards: Iterable[Card]) -> Iterable[list[Card]]:
    pools = defaultdict(list)
    for card in cards:
        if card.pool is not None:
            pools[card.pool].append(card)
    return pools.values()
