"""Many samples laid end to end, so that one pass over a tree evaluates it on all of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arithmetic import Arithmetic
from .doubles import Values


@dataclass(frozen=True, slots=True)
class Runs:
    """The rows over which an aggregate runs: one run for each row outside it."""

    lengths: Values
    starts: Values
    owners: Values
    """For each row, the row outside that it belongs to."""

    @classmethod
    def of(cls, lengths: Values) -> Runs:
        return cls(lengths, lengths.cumsum() - lengths, np.arange(len(lengths)).repeat(lengths))

    def steps(self) -> Values:
        """Each row's place in its run, from 0."""
        return np.arange(len(self.owners)) - self.starts[self.owners]


@dataclass(frozen=True)
class Batch:
    """Cases to evaluate on. A value is an array with an entry for each case, or one for all."""

    arithmetic: Arithmetic
    values: Mapping[str, Values]
    observations: Values
    sizes: Values

    @cached_property
    def runs(self) -> Runs:
        return Runs.of(self.sizes)

    @cached_property
    def positions(self) -> Values:
        return self.runs.steps() + 1

    @cached_property
    def ordered(self) -> Values:
        keys = self.arithmetic.to_doubles(self.observations)
        return self.observations[np.lexsort((keys, self.runs.owners))]

    def converted(self, arithmetic: Arithmetic) -> Batch:
        """This batch of doubles in another arithmetic."""
        convert = arithmetic.from_doubles
        values = {name: convert(value) for name, value in self.values.items()}
        return Batch(arithmetic, values, convert(self.observations), self.sizes)

    def select(self, cases: Values) -> Batch:
        """The given cases, in order and with repeats."""
        runs = Runs.of(self.sizes[cases])
        rows = self.runs.starts[cases][runs.owners] + runs.steps()
        values = {name: value[cases] for name, value in self.values.items()}
        return Batch(self.arithmetic, values, self.observations[rows], runs.lengths)
