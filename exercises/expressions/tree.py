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


Expression = Number | Constant | Symbol | Call
