"""Asking whether a model is identifiable and, if it is not, for two points that prove it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from exercises.checking import read_number
from exercises.errors import AuthorError, blaming
from exercises.expressions import (
    Expression,
    ReadError,
    evaluate_wide,
    symbol_latex,
    to_latex,
    to_text,
)
from exercises.expressions.symbols import symbol_text
from exercises.inference.algebra import simplify
from exercises.inference.formulas import Quantity, Trees, quantity
from exercises.inference.identifiability import are_distinct, compare, is_simple
from exercises.inference.model import Model
from exercises.parts.choice import Candidate, ChoicePart
from exercises.parts.forms import VALUE, Field, PointPair
from exercises.parts.part import FULL, NONE, Part, PartSpec, UnreadableError, judged
from exercises.parts.results import Answer, Attempt, Reading, Result, Solution
from exercises.parts.setting import Study
from exercises.parts.target import as_decimal

_POINTS = {"a": "first", "b": "second"}
_FEEDBACK = {
    "different": "These two points give different distributions.",
    "close": "These two distributions are close, but not the same. If you rounded, give exact "
    "values: a box takes `1/3`, `sqrt(2)` or `2*pi`.",
}


class Identifiable(ChoicePart[PartSpec]):
    heading = "Identifiability"
    hint = "The data can reveal the distribution and nothing more. Can you get the parameters back?"
    attempts = 1

    def companions(self) -> list[Part[Any]]:
        spec = PartSpec(ask="witness", id=f"{self.id}-witness", weight=self.spec.weight)
        return [Witness(spec, self.setting, [self])]

    def check(self) -> None:
        _ = self.setting.model
        if self.setting.claims.identifiable is None:
            raise AuthorError("say in the model whether it is so: `identifiable = true` or false.")

    def request(self) -> str:
        return "Is this model identifiable over the whole of its parameter space?"

    def rules(self, study: Study) -> str:
        return "Only one answer is graded. A “no” also needs a proof: two parameter values."

    def candidates(self, study: Study) -> list[Candidate]:
        verdict = bool(self.setting.claims.identifiable)
        return [Candidate("yes", "Yes", verdict), Candidate("no", "No", not verdict)]

    def solve(self, study: Study) -> Solution:
        claims = self.setting.claims
        return Solution(f"It is {'' if claims.identifiable else 'not '}identifiable.", claims.why)

    def audit(self, study: Study) -> Iterator[str]:
        if self.setting.claims.identifiable and (pair := self.setting.model.find_witness()):
            yield f"the model is not identifiable: {pair[0]} and {pair[1]} give one distribution."


class Witness(Part[PartSpec]):
    """The proof. Its only peer is the yes or no that it follows."""

    heading = "Proof"
    hint = "Pick a simple first point. Change one coordinate, and undo the effect with another."

    @property
    def model(self) -> Model:
        return self.setting.model

    @property
    def applies(self) -> bool:
        return not self.setting.claims.identifiable

    def is_open(self, attempts: Sequence[Attempt]) -> bool:
        return self.applies and any(attempt.part == self.peers[0].id for attempt in attempts)

    def is_called_for(self, answers: Mapping[str, Answer]) -> bool:
        return answers.get(self.peers[0].id, {}).get(VALUE) == "no"

    def check(self) -> None:
        _ = self._stated

    def request(self) -> str:
        return (
            "Give two different points of the parameter space that have the same distribution. "
            "Use exact values, such as `1/3` or `2*pi`."
        )

    def fields(self) -> tuple[str, ...]:
        return tuple(f"{point}-{name}" for point in _POINTS for name in self.model.names)

    def form(self, study: Study) -> PointPair:
        first, second = (
            tuple(Field(f"{point}-{name}", symbol_latex(name)) for name in self.model.names)
            for point in _POINTS
        )
        return PointPair(first, second)

    def read(self, study: Study, answer: Answer) -> Reading:
        first, second = self._points(answer)
        values = (
            [f"{as_decimal(evaluate_wide(v, {})):.25e}" for v in p.values()]
            for p in (first, second)
        )
        spellings = sorted(values)
        return Reading(True, self._pair_latex(first, second), fingerprint=str(spellings))

    def grade(self, study: Study, answer: Answer, earlier: Sequence[Attempt]) -> Result:
        first, second = self._points(answer)
        likeness = compare(self.model, first, second)
        if likeness == "too extreme":
            raise UnreadableError("These values are too extreme to compare. Choose milder ones.")
        credit = FULL if likeness == "same" else NONE
        return judged(credit, self._pair_latex(first, second), _FEEDBACK.get(likeness, ""))

    def solve(self, study: Study) -> Solution:
        return Solution(
            f"For example, {' and '.join(f'${self._equation(p)}$' for p in self._example)}",
            "Put each point into the model: the two distributions are the same.",
        )

    def right_answer(self, study: Study) -> Answer:
        return {
            f"{label}-{name}": to_text(value)
            for label, point in zip(_POINTS, self._example, strict=True)
            for name, value in point.items()
        }

    @cached_property
    def _stated(self) -> list[Trees]:
        points = self.setting.claims.witness
        if points and (len(points) != 2 or any(set(p) != set(self.model.names) for p in points)):
            raise AuthorError("witness: give two points, each with a value for every parameter.")
        with blaming("witness"):
            return [self._exact(point) for point in points]

    @cached_property
    def _example(self) -> list[Trees]:
        pair = self._stated or [self._exact(point) for point in self.model.find_witness() or ()]
        if not pair:
            raise AuthorError(
                "the model is said not to be identifiable, but no two points were found with "
                "the same distribution. Correct the verdict, or give the model a `witness`."
            )
        return pair

    def _exact(self, point: Mapping[str, Quantity]) -> Trees:
        constants = self.setting.constants
        return {name: simplify(quantity(point[name], constants)) for name in self.model.names}

    def _points(self, answer: Answer) -> tuple[Trees, Trees]:
        first, second = (
            {name: self._coordinate(answer, point, name) for name in self.model.names}
            for point in _POINTS
        )
        if not are_distinct(first, second):
            raise UnreadableError("These are the same point. Change at least one coordinate.")
        return first, second

    def _coordinate(self, answer: Answer, point: str, name: str) -> Expression:
        place = f"{symbol_text(name)} of the {_POINTS[point]} point"
        try:
            tree = read_number(answer[f"{point}-{name}"]).tree
        except ReadError as error:
            raise UnreadableError(f"{place}: {error.message}") from None
        if not is_simple(tree):
            raise UnreadableError(f"{place}: give a simpler number, such as 1/3 or 2*pi.")
        if not self.model.parameters[name].contains_exactly(tree):
            raise UnreadableError(f"{place} is outside the parameter space.")
        return tree

    def _equation(self, point: Trees) -> str:
        sides = (", ".join(map(symbol_latex, point)), ", ".join(map(to_latex, point.values())))
        return " = ".join(f"({side})" if len(point) > 1 else side for side in sides)

    def _pair_latex(self, first: Trees, second: Trees) -> str:
        return rf"{self._equation(first)} \text{{ and }} {self._equation(second)}"
