"""How far a Σ, a Π or a bracketless `max` reaches.

It takes the product that follows, up to the last factor that uses its index. A sum goes on past
a + or a - only if an index there would otherwise belong to nothing.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..lexing.tokens import Token
from ..tree import Expression, call
from . import terms
from .cursor import WHOLE_SAMPLE
from .terms import Item

if TYPE_CHECKING:
    from .parser import Parser


def body(parser: Parser, operator: Token, start: int) -> Expression:
    if not (parser.at_atom() or parser.next.kind in ("-", "|")):
        raise parser.error_from(
            start, f"Say what this {operator.text} is of, as in {operator.text}(x_i)."
        )
    if start in parser.greedy:
        return _several_terms(parser, start)
    is_negative = parser.accept("-")
    items = terms.factors(parser)
    kept = _reach(parser, operator, items, start)
    if operator.text == "sum" and parser.next.kind in ("+", "-"):
        parser.could_be_greedy.append(start)
    if kept < len(items):
        parser.rewind(items[kept].before)
    tree = terms.multiplied(parser, items[:kept])
    return call("neg", tree) if is_negative else tree


def _uses_index(parser: Parser, item: Item) -> bool:
    named = parser.open[-1]
    used = parser.loose[item.before.loose : item.after.loose]
    return any(not named or index.letter in (*named, WHOLE_SAMPLE) for index in used)


def _reach(parser: Parser, operator: Token, items: list[Item], start: int) -> int:
    """How many of the factors belong to the operator."""
    indexed = [place for place, item in enumerate(items, 1) if _uses_index(parser, item)]
    least = max(indexed, default=1)
    most = next(
        (place for place in range(least, len(items)) if _opens_its_own(parser, items[place])),
        len(items),
    )
    if operator.text != "prod":
        return least if indexed else most
    trailing = [item for item in items[least:most] if not terms.is_indicator(item.tree)]
    if not any(_is_of_the_whole_sample(parser, item) for item in trailing):
        return most
    first = parser.tokens[items[0].start]
    if least == 1 and first.kind == "(" and not first.spaced and items[0].start == start + 1:
        return least  # Π(x_i)·θⁿ
    raise _ambiguous(parser, "prod", start, items[0], items[least - 1], items[most - 1])


def _opens_its_own(parser: Parser, item: Item) -> bool:
    token = parser.tokens[item.start]
    return token.kind == "aggregate" and token.text in ("sum", "prod")


def _is_of_the_whole_sample(parser: Parser, item: Item) -> bool:
    """Whether it mentions n or an aggregate, as one observation's share seldom does."""
    tokens = parser.tokens[item.start : item.after.place]
    return any(token.kind == "aggregate" or token.text == "n" for token in tokens)


def _several_terms(parser: Parser, start: int) -> Expression:
    items = terms.terms(parser)
    kept = max((p for p, item in enumerate(items, 1) if _uses_index(parser, item)), default=1)
    if kept < len(items):
        if not _is_of_the_whole_sample(parser, items[kept]):
            raise _ambiguous(parser, "sum", start, items[0], items[kept - 1], items[kept])
        parser.rewind(items[kept].before)
    return terms.added(parser, items[:kept])


def _ambiguous(
    parser: Parser, name: str, start: int, first: Item, surely: Item, perhaps: Item
) -> Exception:
    begin, middle, end = first.before.place, surely.after.place, perhaps.after.place
    short = f"{name}({parser.source(begin, middle)}) {parser.source(middle, end)}"
    return parser.ambiguous(start, short, f"{name}({parser.source(begin, end)})", end)
