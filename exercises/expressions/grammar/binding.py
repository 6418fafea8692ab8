"""Deciding which of the loose indices in a body an aggregate runs over."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..traversal import bind
from ..tree import ONE, SIZE, ZERO, Aggregate, Constant, Expression, call
from .cursor import WHOLE_SAMPLE, Mark, placeholder

if TYPE_CHECKING:
    from .parser import Parser

# What a term that fails the range's condition is replaced by.
_NEUTRAL: dict[str, Expression] = {
    "sum": ZERO,
    "prod": ONE,
    "max": call("neg", Constant("inf")),
    "min": Constant("inf"),
}


class Range(NamedTuple):
    letter: str | None = None
    first: Expression = ONE
    last: Expression = SIZE
    condition: Expression | None = None


WHOLE = Range()


def aggregated(
    parser: Parser, function: str, body: Expression, mark: Mark, span: Range = WHOLE
) -> Aggregate:
    """Close an aggregate over a body that began at the mark."""
    if span.condition is not None:
        if function not in _NEUTRAL:
            raise parser.error_from(mark.place, f"Write this {function} with sums and indicators.")
        body = call("where", span.condition, body, _NEUTRAL[function])
    parser.bounded(body, mark.place)
    loose = parser.loose[mark.loose :]
    letters = _claimed(parser, {index.letter for index in loose}, span.letter)
    if len(letters) > 1:
        token = next(index.token for index in loose if index.letter == WHOLE_SAMPLE)
        raise token.error(
            "This x has no index, but another beside it has. Type x_i for one observation,"
            " or xbar for the mean."
        )
    parser.loose[mark.loose :] = [index for index in loose if index.letter not in letters]
    # A range such as i < j mentions its letters even if the body does not.
    names = set(map(placeholder, letters | {span.letter} if span.letter else letters))
    return Aggregate(function, bind(body, names), span.first, span.last)


def _claimed(parser: Parser, letters: set[str], named: str | None) -> set[str]:
    """A named index; or else the last one that no aggregate further out has named."""
    whole = letters & {WHOLE_SAMPLE}
    if named is not None:
        return letters & {named} | whole
    lettered = sorted(letters - whole)
    unnamed = [letter for letter in lettered if not parser.is_named_outside(letter)]
    return whole | set(unnamed[-1:]) or set(lettered[-1:])
