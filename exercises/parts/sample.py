"""The data, exactly as a student sees them."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from exercises.inference.formulas import Array


@dataclass(frozen=True)
class Sample:
    values: tuple[Decimal, ...] = ()
    counts: tuple[int, ...] | None = None  # how often each value occurs, if not once

    @property
    def size(self) -> int:
        return sum(self.counts) if self.counts else len(self.values)

    @cached_property
    def doubles(self) -> Array:
        return np.array([float(value) for value in self.values])

    @property
    def spelled_out(self) -> Array:
        return np.repeat(self.doubles, self.counts) if self.counts else self.doubles

    @property
    def is_degenerate(self) -> bool:
        return len(self.values) > 1 and len(set(self.values)) == 1


def rounded(values: Array, decimals: int) -> Sample:
    return Sample(tuple(Decimal(f"{value:z.{decimals}f}") for value in values.tolist()))
