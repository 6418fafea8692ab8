"""The levels of precedence, from a definition by cases down to a single name."""

from __future__ import annotations

from collections.abc import Callable

from ..lexing.tokens import Token
from ..scope import Scope
from ..tree import Expression
from . import aggregates, atoms, calls, cases, conditions, numbers, powers, ranges, sample, terms
from .cursor import Cursor

_ATOMS: dict[str, Callable[[Parser], Expression]] = {
    "number": numbers.number_or_indicator,
    "symbol": atoms.symbol,
    "constant": atoms.constant,
    "unknown": atoms.unknown,
    "hat": atoms.hat,
    "(": atoms.group,
    "[": atoms.group,
    "{": atoms.group,
    "|": atoms.bars,
    "|(": atoms.fenced,
    "⌊": atoms.fenced,
    "⌈": atoms.fenced,
    "frac": atoms.stacked,
    "binom": atoms.stacked,
    "function": calls.function,
    "aggregate": aggregates.aggregate,
    "#": aggregates.count,
    "sample": sample.observation,
    "element": sample.element,
    "sort": sample.sorted_sample,
    "bar": sample.bar_before,
    "indicator": conditions.indicator,
    "cases": cases.environment,
    "if": cases.spreadsheet_if,
}


class Parser(Cursor):
    def __init__(
        self, tokens: list[Token], text: str, scope: Scope, greedy: set[int], proviso_allowed: bool
    ) -> None:
        super().__init__(tokens, text, scope)
        self.proviso_allowed = proviso_allowed
        self.greedy = greedy
        """The places of bracketless sums that must go on past a + or a -."""
        self.could_be_greedy: list[int] = []

    def expression(self) -> Expression:
        return cases.by_cases(self)

    def condition(self) -> Expression:
        return conditions.logic(self)

    def sum(self) -> Expression:
        return terms.added(self, terms.terms(self))

    def factor(self) -> Expression:
        return powers.factor(self)

    def atom(self) -> Expression:
        read = _ATOMS.get(self.next.kind)
        if read is None and calls.at_raised_root(self):
            return calls.raised_root(self)
        if read is None:
            raise self.missing()
        return read(self)

    def at_atom(self) -> bool:
        """Whether a factor follows with no sign before it."""
        token = self.next
        if token.kind == "function" and token.text == "choose":
            return self.peek(1).kind in ("(", "{") and not token.typeset
        if token.kind == "if":
            return cases.at_spreadsheet_if(self) and not self.next.spaced
        if token.kind == "|":
            return not (self.in_bars or ranges.at_such_that(self))
        return token.kind in _ATOMS and not (token.kind == "unknown" and self.at("unknown", "="))
