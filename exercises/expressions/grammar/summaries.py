"""What each summary of a sample or of a list means, in terms of the six aggregates."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from ..lexing.tokens import Token
from ..traversal import is_condition, uses_sample
from ..tree import ONE, SIZE, TWO, ZERO, Aggregate, Call, Expression, call, integer
from . import binding, conditions, ellipsis
from .binding import WHOLE, Range
from .cursor import WHOLE_SAMPLE, Mark

if TYPE_CHECKING:
    from .parser import Parser
    from .terms import Item

_AGGREGATES = ("sum", "prod", "mean", "median", "max", "min")
_PAIRWISE = {"sum": "add", "prod": "mul", "mean": "add", "max": "max", "min": "min"}
# Whether each takes the square root, and whether it divides by n - 1.
_SPREADS = {
    "var.s": (False, True),
    "varp": (False, False),
    "sd": (True, True),
    "sdp": (True, False),
}
_BY_SHAPE = {shape: name for name, shape in _SPREADS.items()}


def with_divisor(token: Token, ddof: Expression | None) -> Token:
    """Settle whether a variance divides by n, as NumPy's does, or by n - 1, as R's does."""
    if token.text not in ("var", "variance", "std"):
        return token
    if ddof not in (None, ZERO, ONE):
        raise token.error("ddof must be 0 or 1.")
    is_numpy = token.module in ("np", "numpy", "jnp")
    if ddof is None and not is_numpy and token.text != "var" and token.module != "statistics":
        name = "sd(x)" if token.text == "std" else "var(x)"
        raise token.error(
            f"This could divide by n or by n - 1. Type {name} for n - 1,"
            f" or np.{'std' if token.text == 'std' else 'var'}(x) for n."
        )
    is_corrected = not is_numpy if ddof is None else ddof == ONE
    return token.renamed(token.kind, _BY_SHAPE[token.text == "std", is_corrected])


def of_sample(
    parser: Parser, token: Token, body: Expression, mark: Mark, span: Range
) -> Expression:
    name = with_divisor(token, None).text
    _check_has_terms(parser, token, body, mark, span)
    if name in ("all", "any"):
        conditions.required(parser, body, mark.place + 1)
        name = "min" if name == "all" else "max"
    if name == "dot":
        raise parser.error_from(mark.place, "This takes two things, as in dot(x, x).")
    if name == "sumsq":
        name, body = "sum", call("pow", body, TWO)
    if name == "count" and (is_condition(body) or token.module):
        name, body = "sum", call("ind", body if is_condition(body) else call("ne", body, ZERO))
    tree = binding.aggregated(parser, name if name in _AGGREGATES else "mean", body, mark, span)
    if name in _AGGREGATES:
        return tree
    if not tree.is_whole:
        raise parser.error_from(mark.place, "This works on the whole sample. Remove its limits.")
    if name == "ptp":
        return call("sub", Aggregate("max", tree.body), Aggregate("min", tree.body))
    if name not in _SPREADS:
        return SIZE
    squares = Aggregate("sum", call("pow", call("sub", tree.body, tree), TWO))
    return parser.bounded(_spread(name, squares, SIZE), mark.place)


def _check_has_terms(
    parser: Parser, token: Token, body: Expression, mark: Mark, span: Range
) -> None:
    name = parser.shown(token)
    if not parser.scope.sample:
        raise parser.error_from(
            mark.place, f"There is no sample here for {name} to run over. Write out the result."
        )
    is_constant = span is WHOLE and len(parser.loose) == mark.loose
    if is_constant and uses_sample(parser.bounded(body, mark.place)):
        raise parser.error_from(
            mark.place, f"Nothing inside this {name} varies with i. Use x_i, and ^ for a power."
        )


def _spread(name: str, squares: Expression, count: Expression) -> Expression:
    is_root, is_corrected = _SPREADS[name]
    variance = call("div", squares, call("sub", count, ONE) if is_corrected else count)
    return call("sqrt", variance) if is_root else variance


def of_dotted_list(parser: Parser, token: Token, items: list[Item], mark: Mark) -> Expression:
    name = token.text if token.text in _AGGREGATES else "sum"
    items = ellipsis.resolved(parser, name, items)
    if token.text in ("sum", "prod", "max", "min") or (token.text == name and len(items) == 1):
        return _folded(name, [item.tree for item in items])
    raise parser.error_from(mark.place, f"Type {parser.shown(token)}(x) for the whole sample.")


def of_list(parser: Parser, token: Token, items: list[Item], mark: Mark) -> Expression:
    name = token.text
    values = [_list_value(parser, token, item) for item in reversed(items)][::-1]
    count = integer(len(values))
    if name in _PAIRWISE:
        total = _folded(name, values)
        return call("div", total, count) if name == "mean" else total
    if name in _SPREADS:
        mean = parser.bounded(call("div", _folded("sum", values), count), mark.place)
        squares = [call("pow", call("sub", value, mean), TWO) for value in values]
        return parser.bounded(_spread(name, _folded("sum", squares), count), mark.place)
    if name == "median" and len(values) == 3:
        low, high = call("min", *values[:2]), call("max", *values[:2])
        return parser.bounded(call("max", low, call("min", high, values[2])), mark.place)
    raise parser.error_from(mark.place, f"{parser.shown(token)} takes one thing here, such as x.")


def _list_value(parser: Parser, token: Token, item: Item) -> Expression:
    """In R, `max(x, 0)` is the largest of all the observations and 0."""
    used = parser.loose[item.before.loose : item.after.loose]
    is_elementwise = parser.shown(token).endswith(("maximum", "minimum"))
    if is_elementwise or all(index.letter != WHOLE_SAMPLE for index in used):
        return item.tree
    if parser.open or token.text not in ("max", "min"):
        raise token.error(
            "This could act on each observation or on all of them at once."
            f" Type x_i for each, or {token.text}(x) for all."
        )
    later = parser.loose[item.after.loose :]
    del parser.loose[item.after.loose :]
    tree = binding.aggregated(parser, token.text, item.tree, item.before)
    parser.loose += later
    return tree


def _folded(name: str, values: Sequence[Expression]) -> Expression:
    return reduce(lambda a, b: Call(_PAIRWISE[name], (a, b)), values)
