"""Parts about an expectation under the true distribution, with no sample in sight."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from exercises.checking import Case, Trials
from exercises.errors import blaming
from exercises.expressions import (
    Expression,
    Scope,
    Symbol,
    evaluate,
    substitute,
    symbol_latex,
)
from exercises.inference.display import printed
from exercises.inference.distribution import Distribution
from exercises.inference.formulas import Array, starred
from exercises.inference.model import Model
from exercises.parts.formula_part import FormulaPart, FormulaSpec
from exercises.parts.part import symbol
from exercises.parts.setting import Study
from exercises.parts.trials import population_groups

_AUDITED_GROUPS = 6
_TAME = 1e3  # larger expectations come from far tails, where quadrature is no judge

SpecT = TypeVar("SpecT", bound=FormulaSpec)


class Expectation(FormulaPart[SpecT]):
    """A part whose key is audited by quadrature."""

    @property
    def model(self) -> Model:
        return self.setting.iid_model

    @cached_property
    def stars(self) -> tuple[str, ...]:
        return tuple(map(starred, self.model.names))

    @cached_property
    def scope(self) -> Scope:
        return Scope((*self.model.names, *self.stars))

    @cached_property
    def true_model(self) -> Model:
        """The data's distribution, with each true value under its parameter's plain name."""
        under = getattr(self.spec, "under", None)
        if under is None:
            return self.model
        given = {**self.setting.constants, **{starred(n): Symbol(n) for n in self.model.names}}
        with blaming("under"):
            return Model.of_family(under, self.model.parameters, {}, given)

    @abstractmethod
    def flaw(self, group: list[Case], truth: Distribution) -> str:
        """What is wrong with the key on cases that share their true values, if anything."""

    def check(self) -> None:
        _ = self.true_model
        super().check()

    def make_trials(self) -> Trials:
        return Trials(population_groups(self.setting))

    def audit(self, study: Study) -> Iterator[str]:
        yield from self._flaws

    def keys_at(self, group: list[Case]) -> Array:
        return np.array([evaluate(self.key, case.values) for case in group])

    def expected_logs(self, truth: Distribution, points: Iterable[Mapping[str, float]]) -> Array:
        return np.array([truth.expected_log_density(self.model, point) for point in points])

    @property
    def true_distribution(self) -> str:
        """LaTeX for the distribution that the expectation is under."""
        if self.true_model is self.model:
            return rf"\mathbb{{P}}_{{{', '.join(map(symbol_latex, self.stars))}}}"
        return self.true_model.latex({name: Symbol(starred(name)) for name in self.model.names})

    @property
    def notation(self) -> str:
        return f"Type {symbol(self.stars[0])} as `{self.model.names[0]}^*`."

    @cached_property
    def _flaws(self) -> list[str]:
        for group in population_groups(self.setting)[:_AUDITED_GROUPS]:
            true_values = {name: group[0].values[starred(name)] for name in self.model.names}
            if flaw := self.flaw(group, Distribution(self.true_model, true_values)):
                return [flaw]
        return []


def first_mismatch(group: list[Case], given: Array, integrals: Array) -> str:
    found = map(mismatch, (case.values for case in group), given, integrals)
    return next(filter(None, found), "")


def mismatch(values: Mapping[str, float], given: float, integral: float) -> str:
    is_close = math.isclose(given, integral, rel_tol=1e-3, abs_tol=1e-4)
    if is_close or _TAME < abs(integral) < math.inf:
        return ""
    place = ", ".join(f"{name} = {value:.4g}" for name, value in values.items())
    return f"at {place} the key gives {given:.6g}, but integration gives {integral:.6g}."


def of_random(tree: Expression) -> str:
    return printed(substitute(tree, {"x": Symbol("X")}))
