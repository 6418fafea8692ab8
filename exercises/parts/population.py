"""Asking about expectations under the true distribution, with no sample in sight."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from exercises.checking import Case, Leeway, Trials
from exercises.errors import blaming
from exercises.expressions import (
    Call,
    Expression,
    Scope,
    Symbol,
    evaluate,
    substitute,
    symbol_latex,
)
from exercises.inference import closed_forms
from exercises.inference.algebra import simplify
from exercises.inference.calculus import differentiate
from exercises.inference.display import printed
from exercises.inference.distribution import Distribution
from exercises.inference.formulas import build, formula, starred
from exercises.inference.model import Model
from exercises.parts.formula_part import FormulaPart, FormulaSpec, ParameterFormulaSpec
from exercises.parts.likelihoods import of_parameters, require_regular
from exercises.parts.part import listed, symbol
from exercises.parts.setting import Study
from exercises.parts.trials import population_groups

_AUDITED_GROUPS = 6
_TAME = 1e3  # larger expectations come from far tails, where quadrature is no judge


class UnderSpec(FormulaSpec):
    under: str | None = None  # the data's true family, if it is not the model's


class MaximizerSpec(UnderSpec, ParameterFormulaSpec):
    pass


class InformationSpec(ParameterFormulaSpec):
    whole_sample: bool = False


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


def _mismatch(values: Mapping[str, float], given: float, integral: float) -> str:
    if _TAME < abs(integral) < math.inf or math.isclose(
        given, integral, rel_tol=1e-3, abs_tol=1e-4
    ):
        return ""
    place = ", ".join(f"{name} = {value:.4g}" for name, value in values.items())
    return f"at {place} the key gives {given:.6g}, but integration gives {integral:.6g}."


class PopulationLogLikelihood(Expectation[UnderSpec]):
    spec_type = UnderSpec
    heading = "Population log-likelihood"
    hint = r"Write out $\log f(X)$. Only $X$ is random, and its moments come from the true values."

    @property
    def label(self) -> str:
        return of_parameters(r"\ell", self.model)

    @property
    def leeway(self) -> Leeway:
        return "constant"

    def request(self) -> str:
        return (
            rf"Find the population log-likelihood ${self.label} = \mathbb{{E}}[\log f(X)]$ of "
            rf"one observation $X \sim {self.true_distribution}$."
        )

    def rules(self, study: Study) -> str:
        infinite = r"Include any case in which it is $-\infty$, as in `where(a <= b, c, -inf)`. "
        free_of = listed([symbol(name) for name in self.model.names])
        leeway = f"You may drop added terms that do not depend on {free_of}."
        return f"{infinite * (not self.model.is_regular)}{leeway} {self.notation}"

    def derive(self) -> Expression | None:
        return None if self.spec.under else closed_forms.population_log_likelihood(self.model)

    def usual_mistakes(self) -> dict[str, Expression]:
        return _signed_and_finite(self.key)

    def working(self) -> str:
        return (
            f"Take the expectation of $$\\log f(X) = {_of_random(self.model.log_density)}$$ term "
            rf"by term, with $X \sim {self.true_distribution}$, and drop what is constant."
        )

    def flaw(self, group: list[Case], truth: Distribution) -> str:
        pairs = [
            (evaluate(self.key, c.values), truth.expected_log_density(self.model, c.values))
            for c in group
        ]
        dropped = next(
            (
                key - true
                for key, true in sorted(pairs, key=lambda p: abs(p[1]))
                if math.isfinite(key - true)
            ),
            0,
        )
        flaws = (
            _mismatch(c.values, k - dropped, t) for c, (k, t) in zip(group, pairs, strict=True)
        )
        return next(filter(None, flaws), "")


def _signed_and_finite(key: Expression) -> dict[str, Expression]:
    """The mistakes of losing the sign, and of leaving out the infinite case."""
    finite = key.arguments[1] if isinstance(key, Call) and key.function == "where" else key
    return {"sign": build("-k", k=key), "no-infinite-case": finite}


def _of_random(tree: Expression) -> str:
    return printed(substitute(tree, {"x": Symbol("X")}))


class PopulationMaximizer(Expectation[MaximizerSpec]):
    spec_type = MaximizerSpec
    heading = "Its maximizer"
    hint = "Treat the true values as constants, and maximize as you would any other function."

    @cached_property
    def parameter(self) -> str:
        return self.setting.parameter(self.spec.of)

    @property
    def label(self) -> str:
        return rf"\operatorname*{{arg\,max}}_{{{symbol_latex(self.parameter)}}} \ell"

    def request(self) -> str:
        return (
            f"Which {symbol(self.parameter)} maximizes the population log-likelihood, "
            rf"when $X \sim {self.true_distribution}$?"
        )

    def rules(self, study: Study) -> str:
        return self.notation

    def derive(self) -> Expression | None:
        return None if self.spec.under else Symbol(starred(self.parameter))

    def working(self) -> str:
        return (
            ""
            if self.spec.under
            else (
                "The population log-likelihood falls short of its value at the truth by a KL "
                "divergence, which is positive unless the two distributions are the same."
            )
        )

    def flaw(self, group: list[Case], truth: Distribution) -> str:
        values = dict(group[0].values)
        if not self.spec.under:
            values |= truth.values
        for part in self.peers:
            if isinstance(part, PopulationMaximizer) and part.spec.under == self.spec.under:
                values[part.parameter] = evaluate(part.key, group[0].values)
        claimed, space = values[self.parameter], self.model.parameters[self.parameter]
        rivals = np.array(
            [claimed * 0.99, claimed * 1.01, *(c.values[self.parameter] for c in group)]
        )
        top = (
            truth.expected_log_density(self.model, values)
            if space.contains(np.array(claimed))
            else -math.inf
        )
        for rival in rivals[space.contains(rivals)].tolist():
            if (
                not truth.expected_log_density(self.model, values | {self.parameter: rival})
                <= top + 1e-7
            ):
                return f"the key gives {claimed:.6g} at {truth.values}, but {rival:.6g} is higher."
        return ""


class KLDivergence(Expectation[FormulaSpec]):
    heading = "KL divergence"
    hint = "Take the log of the ratio of the densities, then its expectation under the first."

    @property
    def label(self) -> str:
        return r"\mathrm{KL}"

    def request(self) -> str:
        return "Find the Kullback–Leibler divergence between two members of the model."

    def rules(self, study: Study) -> str:
        names, stars = (", ".join(map(symbol_latex, s)) for s in (self.model.names, self.stars))
        infinite = r"Include any case in which it is $\infty$, as in `where(a <= b, c, inf)`. "
        return (
            "It is for one observation, in this direction: "
            rf"$$\mathrm{{KL}}({self.true_distribution}"
            rf" \,\|\, \mathbb{{P}}_{{{names}}}) = \mathbb{{E}}_{{{stars}}}\left[\log"
            rf" \frac{{f_{{{stars}}}(X)}}{{f_{{{names}}}(X)}}\right].$$ "
            f"{infinite * (not self.model.is_regular)}{self.notation}"
        )

    def derive(self) -> Expression | None:
        return closed_forms.kl_divergence(self.model)

    def usual_mistakes(self) -> dict[str, Expression]:
        pairs = list(zip(self.model.names, self.stars, strict=True))
        swap = {a: Symbol(b) for a, b in (*pairs, *(pair[::-1] for pair in pairs))}
        return {"reversed-kl": substitute(self.key, swap)} | _signed_and_finite(self.key)

    def working(self) -> str:
        log_density = self.model.log_density
        ratio = simplify(
            build("u - v", u=closed_forms.at_truth(self.model, log_density), v=log_density)
        )
        return (
            f"The log of the ratio of the densities is $${_of_random(ratio)}.$$ "
            rf"Take its expectation with $X \sim {self.true_distribution}$."
        )

    def flaw(self, group: list[Case], truth: Distribution) -> str:
        top = truth.expected_log_density(self.model, truth.values)
        flaws = (
            _mismatch(
                c.values,
                evaluate(self.key, c.values),
                top - truth.expected_log_density(self.model, c.values),
            )
            for c in group
        )
        return next(filter(None, flaws), "")


class FisherInformation(Expectation[InformationSpec]):
    spec_type = InformationSpec
    heading = "Fisher information"
    hint = "Differentiate the log density twice, change the sign and take the expectation."

    @cached_property
    def parameter(self) -> str:
        return self.setting.parameter(self.spec.of)

    @cached_property
    def scope(self) -> Scope:
        return Scope((*self.model.names, "n"))

    @property
    def label(self) -> str:
        return f"{'I_n' if self.spec.whole_sample else 'I'}({symbol_latex(self.parameter)})"

    def check(self) -> None:
        require_regular(self.model)
        super().check()

    def request(self) -> str:
        known = ", treating the other parameters as known" * (len(self.model.names) > 1)
        return f"Find the Fisher information about {symbol(self.parameter)}{known}."

    def rules(self, study: Study) -> str:
        amount = (
            "the whole sample of $n$ observations" if self.spec.whole_sample else "one observation"
        )
        return f"Give it for {amount}."

    def make_trials(self) -> Trials:
        cases = [case for group in population_groups(self.setting) for case in group[:2]]
        return Trials([[Case({**c.values, "n": 2 + i})] for i, c in enumerate(cases)])

    def derive(self) -> Expression | None:
        each = closed_forms.fisher_information(self.model, self.parameter)
        return each and simplify(self._of("n*k" if self.spec.whole_sample else "k", each))

    def usual_mistakes(self) -> dict[str, Expression]:
        scale = {"per-observation": "k/n"} if self.spec.whole_sample else {"whole-sample": "n*k"}
        texts = scale | {"sign": "-k", "reciprocal": "1/k"}
        return {name: self._of(text, self.key) for name, text in texts.items()}

    def working(self) -> str:
        score = self.model.scores[self.parameter]
        opening = f"One observation has the score $${_of_random(score)}.$$"
        scaled = " A sample of $n$ has $n$ times as much." * self.spec.whole_sample
        if self.parameter in self.model.rough or "digamma" in repr(score):
            return f"{opening} The information is the expectation of its square.{scaled}"
        bend = _of_random(differentiate(score, self.parameter))
        return (
            f"{opening} Differentiating again gives $${bend}.$$ "
            f"The information is minus the expectation of that.{scaled}"
        )

    def flaw(self, group: list[Case], truth: Distribution) -> str:
        squared = build("u^2", u=self.model.scores[self.parameter])
        integral = truth.expect(squared, truth.values) * (7 if self.spec.whole_sample else 1)
        return _mismatch(truth.values, evaluate(self.key, {**truth.values, "n": 7}), integral)

    def _of(self, text: str, key: Expression) -> Expression:
        return formula(text, ["n"], {"k": key})
