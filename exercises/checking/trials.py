"""The cases on which two formulas are compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exercises.expressions import Expression
from exercises.expressions.arithmetic import DOUBLES
from exercises.expressions.batch import Batch
from exercises.expressions.evaluation import evaluate_batch
from exercises.expressions.scaled import SCALED


@dataclass(frozen=True, slots=True)
class Case:
    values: Mapping[str, float]
    sample: tuple[float, ...] = ()


class Trials:
    """Cases in groups, prepared once for many answers.

    The cases of a group share a sample. They differ only in the variables that a dropped constant
    or factor must be free of.
    """

    def __init__(self, groups: Sequence[Sequence[Case]]) -> None:
        self.groups = [group for group in groups if group]
        self.cases = [case for group in self.groups for case in group]
        if not self.cases:
            raise ValueError("Trials need at least one case.")
        self.group_of = np.arange(len(self.groups)).repeat([len(group) for group in self.groups])
        self.batch = _batch(self.cases)
        self.targets: dict[object, Any] = {}
        """What has been worked out for each key."""

    def values(self, tree: Expression) -> NDArray[np.float64]:
        """A tree's value in each case, in order."""
        with np.errstate(all="ignore"):
            return np.array(evaluate_batch(tree, self.batch))

    def is_ever_finite(self, tree: Expression) -> bool:
        if np.isfinite(self.values(tree)).any():
            return True
        with np.errstate(all="ignore"):
            return bool(np.isfinite(evaluate_batch(tree, self.scaled_batch)).any())

    @cached_property
    def scaled_batch(self) -> Batch:
        return self.batch.converted(SCALED)

    @cached_property
    def varied(self) -> frozenset[str]:
        """The variables that change within some group."""
        is_sibling = np.diff(self.group_of) == 0
        values = self.batch.values
        return frozenset(name for name in values if np.diff(values[name])[is_sibling].any())

    @cached_property
    def is_degenerate(self) -> NDArray[np.bool_]:
        """Whether all of a case's observations are equal, as in a binary sample of zeros."""
        return np.array([len(c.sample) > 1 and len(set(c.sample)) == 1 for c in self.cases])


def _batch(cases: Sequence[Case]) -> Batch:
    sizes = np.array([len(case.sample) for case in cases])
    values = {"n": sizes.astype(np.float64)}
    for name in cases[0].values:
        values[name] = np.array([case.values[name] for case in cases], dtype=np.float64)
    observations = np.array([x for case in cases for x in case.sample], dtype=np.float64)
    return Batch(DOUBLES, values, observations, sizes)
