"""The bracketed arguments of a function, by position and by keyword."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..lexing.tokens import BRACKETS, Token
from ..tree import ONE, ZERO, Expression, integer

if TYPE_CHECKING:
    from .parser import Parser

_TRUTHS = {"true": ONE, "t": ONE, "false": ZERO, "f": ZERO}


def positional(parser: Parser, function: Token, count: int) -> list[Expression]:
    names = [f"#{place}" for place in range(count)]
    given = matched(parser, function, " ".join(names))
    return [given[name] for name in names]


def matched(parser: Parser, function: Token, parameters: str) -> dict[str, Expression]:
    """The value of each parameter, which are listed as an `Idiom` lists them."""
    declared = [parameter.partition("=") for parameter in parameters.split()]
    keywords = {word: names.split("|")[0] for names, _, _ in declared for word in names.split("|")}
    defaults = {keywords[names.split("|")[0]]: integer(int(d)) for names, _, d in declared if d}
    values, given = _read(parser, keywords) if parser.next.kind in BRACKETS else ([], {})
    remaining = [name for name in dict.fromkeys(keywords.values()) if name not in given]
    given = defaults | given | dict(zip(remaining, values, strict=False))
    if len(values) > len(remaining) or len(given) < len(declared):
        name, count = parser.shown(function), len(declared) - len(defaults)
        raise function.error(f"{name} takes {count} values, in brackets and with commas between.")
    return given


def _read(
    parser: Parser, keywords: dict[str, str]
) -> tuple[list[Expression], dict[str, Expression]]:
    values: list[Expression] = []
    given: dict[str, Expression] = {}

    def read_all() -> None:
        while True:
            if values and parser.next.text in keywords and parser.peek(1).kind == "=":
                name = keywords[parser.next.text]
                given[name] = keyword_value(parser)
            else:
                values.append(parser.expression())
            if not parser.accept(",", ";"):
                return

    parser.bracketed(read_all, in_list=True)
    return values, given


def keyword_value(parser: Parser) -> Expression:
    parser.take()
    parser.expect("=")
    if parser.next.kind == "unknown" and parser.next.text.lower() in _TRUTHS:
        return _TRUTHS[parser.take().text.lower()]
    return parser.sum()
