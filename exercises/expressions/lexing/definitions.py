"""Names that an answer explains at its end: `k/n, where k = sum(x)`."""

from typing import NamedTuple

from ..scope import Scope
from .tokens import Token, outermost
from .vocabulary import vocabulary_of

_INTRODUCTIONS = ("where", "with")
_SEPARATORS = (",", ";", "and")


class Definition(NamedTuple):
    before: list[Token]
    name: list[Token]
    value: list[Token]
    is_new: bool
    """Whether the name means nothing in the problem. Otherwise its meaning is only repeated."""


def last_definition(tokens: list[Token], scope: Scope) -> Definition | None:
    outer = list(outermost(tokens))
    equals = [place for place, token in outer if token.kind == "="]
    starts = [place for place, token in outer if token.text in (*_INTRODUCTIONS, *_SEPARATORS)]
    start = max((place for place in starts if equals and 0 < place < equals[-1]), default=None)
    if start is None:
        return None
    sign = next(place for place in equals if place > start)
    name, value = tokens[start + 1 : sign], tokens[sign + 1 :]
    if not name or not value or _is_a_range(name, value):
        return None
    is_new = len(name) == 1 and _is_new(name[0], scope)
    is_explained = any(token.text in _INTRODUCTIONS for token in tokens[: start + 1])
    return Definition(tokens[:start], name, value, is_new) if is_new or is_explained else None


def _is_a_range(name: list[Token], value: list[Token]) -> bool:
    """The `i = 1..n` after a sum."""
    return name[-1].text in ("i", "j") or any(t.kind in ("dots", ":") for t in value[:6])


def _is_new(name: Token, scope: Scope) -> bool:
    return name.kind == "word" and vocabulary_of(scope).pieces(name.text)[0][0] == "unknown"
