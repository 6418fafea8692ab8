"""A factor: an atom with its powers, factorials and other trailing marks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..lexing.tokens import BRACKETS, CLOSING
from ..traversal import is_call, uses_sample
from ..tree import ONE, SIZE, ZERO, Constant, Expression, call, integer
from . import aggregates, sample, terms

if TYPE_CHECKING:
    from .parser import Parser

_MARKS = frozenset({"^", "**", "!", "%", "bar", ".", "hat", "-", "_"})
_E = Constant("e")


def factor(parser: Parser) -> Expression:
    mark = parser.mark()
    tree = parser.atom()
    while (kind := parser.next.kind) in _MARKS:
        if kind in ("^", "**"):
            tree = raised(parser, tree, mark.place)
        elif kind == "!":
            tree = _factorial(parser, tree)
        elif kind == "%":
            tree = _percentage(parser, tree)
        elif kind == "." and aggregates.at_method(parser, mark):
            tree = aggregates.method(parser, tree, mark)
        elif sample.at_bar_after(parser, tree, mark):
            tree = sample.bar_after(parser, tree, mark)
        elif kind == "_" and tree == sample.MEAN and sample.accept_size(parser):
            continue
        elif kind == "hat" and not parser.next.typeset:
            parser.take()
            raise estimate_error(parser, mark.place)
        else:
            break
    return tree


def estimate_error(parser: Parser, start: int) -> Exception:
    return parser.error_from(
        start, f"This problem has no {parser.source(start)}. Write out what it stands for."
    )


def power(base: Expression, exponent: Expression) -> Expression:
    return call("exp", exponent) if base == _E else call("pow", base, exponent)


def raised(parser: Parser, base: Expression, start: int) -> Expression:
    caret = parser.place
    parser.take()
    if _accept_positive_part(parser):
        return call("max", base, ZERO)
    if parser.next.kind == "{":
        return power(base, parser.atom())
    exponent = parser.nested(lambda: terms.signed(parser))
    if _runs_on(parser, base, caret):
        end = parser.place
        parser.factor()
        head, rest = parser.source(start, caret + 1), parser.source(caret + 1)
        one, other = f"{parser.source(start, end)} * {parser.source(end)}", f"{head}({rest})"
        raise parser.ambiguous(start, one, other)
    is_bare = parser.tokens[caret + 1].kind not in BRACKETS
    if is_bare and _could_be_a_fraction(parser, base, exponent):
        slash = parser.place
        parser.take()
        terms.signed(parser)
        head, rest = parser.source(start, caret + 1), parser.source(caret + 1)
        outside = f"({parser.source(start, slash)}){parser.source(slash)}"
        raise parser.ambiguous(start, f"{head}({rest})", outside)
    return power(base, exponent)


def _accept_positive_part(parser: Parser) -> bool:
    """The `+` of `a^+` or `a^{+}`."""
    if parser.at("{", "+", "}"):
        return bool(parser.bracketed(parser.take))
    return parser.at("+") and parser.peek(1).kind in ("end", *CLOSING) and bool(parser.take())


def _could_be_a_fraction(parser: Parser, base: Expression, exponent: Expression) -> bool:
    """`θ^1/2`, `(2π)^-n/2` and `e^-x/θ` have more likely lost their brackets than `θ^2/2` has."""
    if parser.next.kind != "/" or parser.next.spaced:
        return False
    is_negative = is_call(exponent, "neg")
    is_halved = parser.peek(1).text == "2" and parser.peek(2).kind not in ("^", "**")
    is_decay = base == _E and is_negative and uses_sample(exponent)
    return exponent == ONE or is_decay or (is_halved and (is_negative or exponent == SIZE))


def _runs_on(parser: Parser, base: Expression, caret: int) -> bool:
    """Whether the next letter could belong to the exponent, as in `e^-λx` or `θ^2n`."""
    token, last = parser.next, parser.peek(-1)
    if token.kind not in ("symbol", "sample", "aggregate") or last.kind == ")":
        return False
    has_its_own = parser.peek(1).kind in ("^", "**")
    if base == _E and parser.tokens[caret + 1].kind == "-":
        return not (has_its_own and token.kind == "symbol")
    if token.kind == "aggregate" and base != _E:
        return False
    # In LaTeX, an exponent without braces is one character.
    return not (token.spaced or has_its_own or "\\" in parser.text)


def _factorial(parser: Parser, tree: Expression) -> Expression:
    parser.take()
    if parser.next.kind == "!":
        raise parser.next.error("Double factorials are not known here. Type a single !.")
    return call("factorial", tree)


def _percentage(parser: Parser, tree: Expression) -> Expression:
    sign = parser.take()
    if parser.tokens[parser.place - 2].kind not in ("number", ")", "}") or parser.at("number"):
        raise sign.error("% means per cent here, and goes after a number, as in 35%.")
    return call("div", tree, integer(100))
