"""The one tree that carries densities, keys, known mistakes and students' answers."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Number:
    """A non-negative decimal, exactly as written."""

    value: Decimal


@dataclass(frozen=True, slots=True)
class Constant:
    """`pi`, `e` or `inf`."""

    name: str


@dataclass(frozen=True, slots=True)
class Symbol:
    """A declared variable, or the sample size `n`."""

    name: str


@dataclass(frozen=True, slots=True)
class Call:
    """An operator or a function, applied to one value for each argument."""

    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Index:
    """The running index of an enclosing aggregate: 0 is the nearest, 1 the next one out.

    Counting instead of naming makes equal formulas equal trees, whatever letters they used.
    """

    distance: int = 0


@dataclass(frozen=True, slots=True)
class Observation:
    """The observation at a position from 1 to n, or the order statistic if `ordered`."""

    position: Expression
    ordered: bool = False


ZERO = Number(Decimal(0))
ONE = Number(Decimal(1))
TWO = Number(Decimal(2))
SIZE = Symbol("n")


@dataclass(frozen=True, slots=True)
class Aggregate:
    """The `sum`, `prod`, `mean`, `median`, `max` or `min` of a body, as an index runs."""

    function: str
    body: Expression
    first: Expression = ONE
    last: Expression = SIZE

    @property
    def is_whole(self) -> bool:
        return self.first == ONE and self.last == SIZE


Expression = Number | Constant | Symbol | Call | Index | Observation | Aggregate

RUNNING = Observation(Index())


def call(function: str, *arguments: Expression) -> Call:
    return Call(function, arguments)


def integer(value: int) -> Expression:
    return Number(Decimal(value)) if value >= 0 else call("neg", Number(Decimal(-value)))
