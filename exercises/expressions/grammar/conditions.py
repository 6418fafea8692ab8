"""Inequalities, their logic, and indicators."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from ..functions import COMPARISONS
from ..lexing.tokens import BRACKETS, Token
from ..traversal import is_call, is_condition
from ..tree import Expression, call
from . import binding, ranges, sample
from .cursor import Mark

if TYPE_CHECKING:
    from .parser import Parser

_RELATIONS = frozenset({*COMPARISONS, "=", "in"})


def logic(parser: Parser) -> Expression:
    mark = parser.mark()
    if _accept_for_all(parser):
        ranges.after_keyword(parser)
        parser.accept(",", ":")
        return for_all(parser, parser.nested(parser.condition), mark)
    tree = _conjunction(parser)
    while word := parser.accept("or"):
        tree = _connected("or", word, tree, _conjunction(parser))
    if parser.next.kind in (",", "for", "forall") and _accept_quantifier(parser, tree):
        ranges.after_keyword(parser)
        return for_all(parser, tree, mark)
    return tree


def _accept_quantifier(parser: Parser, before: Expression) -> bool:
    """Outside any sum, a condition that holds `for i = 1..n` holds for all i."""
    if parser.at("for", "unknown", "=") and is_condition(before) and not parser.open:
        return bool(parser.take())
    return _accept_for_all(parser)


def _accept_for_all(parser: Parser) -> bool:
    """`∀`, `for all`, `for every`, or a bare `all` with no bracket."""
    token = parser.next
    if token.kind not in (",", "for", "forall") and token.text != "all":
        return False
    skipped = int(token.kind == "," and parser.peek(1).kind in ("for", "forall"))
    skipped += parser.peek(skipped).kind == "for"
    word = parser.peek(skipped)
    if word.kind != "forall" and word.text not in ("all", "each", "every"):
        return False
    if word.text == "all" and not skipped and parser.peek(1).kind in BRACKETS:
        return False
    for _ in range(skipped + 1):
        parser.take()
    return True


def for_all(parser: Parser, condition: Expression, mark: Mark) -> Expression:
    return binding.aggregated(parser, "min", required(parser, condition, mark.place), mark)


def _conjunction(parser: Parser) -> Expression:
    tree = _negation(parser)
    while parser.next.kind in ("and", "&") and not _begins_another_case(parser):
        tree = _connected("and", parser.take(), tree, _negation(parser))
    return tree


def _connected(function: str, word: Token, left: Expression, right: Expression) -> Expression:
    if not all(is_condition(side) or is_call(side, "ind") for side in (left, right)):
        raise word.error(f'"{function}" goes between two conditions. Give one answer.')
    return call(function, left, right)


def _begins_another_case(parser: Parser) -> bool:
    """`... and 0 otherwise`."""
    value = 2 + (parser.peek(1).kind == "-")
    return parser.peek(value).kind in ("else", "if") and parser.peek(value - 1).kind != "symbol"


def _negation(parser: Parser) -> Expression:
    if parser.accept("not", "!"):
        start = parser.place
        return call("not", required(parser, parser.nested(lambda: _negation(parser)), start))
    return _comparison(parser)


def _comparison(parser: Parser) -> Expression:
    mark = parser.mark()
    start = mark.place
    left = _side(parser)
    links = []
    while parser.next.kind in _RELATIONS and (parser.depth or parser.next.kind != "="):
        relation = parser.take().kind
        if relation == "in":
            links.append(_in_interval(parser.bounded(left, start), *_interval(parser)))
            break
        right = parser.bounded(_side(parser), start)
        links.append(call("eq" if relation == "=" else relation, left, right))
        left = right
    if not links:
        return left
    tree = parser.bounded(reduce(lambda a, b: call("and", a, b), links), start)
    is_of_a_list = any(index.letter == sample.LISTED for index in parser.loose[mark.loose :])
    return for_all(parser, tree, mark) if is_of_a_list else tree


def _side(parser: Parser) -> Expression:
    return sample.listed(parser) or parser.sum()


Interval = tuple[str, Expression, Expression, str]


def _interval(parser: Parser) -> Interval:
    if parser.next.kind not in ("(", "["):
        raise parser.next.error("Give an interval here, as in [0, 1] or (0, inf).")
    opener = parser.take().kind
    low = parser.within(parser.sum, in_list=True)
    if not parser.accept(",", ";"):
        raise parser.next.error("An interval has two ends with a comma between, as in [0, 1].")
    high = parser.within(parser.sum, in_list=True)
    closer = parser.accept(")", "]")
    if closer is None:
        raise parser.unexpected()
    return "le" if opener == "[" else "lt", low, high, "le" if closer.kind == "]" else "lt"


def _in_interval(
    value: Expression, above: str, low: Expression, high: Expression, below: str
) -> Expression:
    return call("and", call(above, low, value), call(below, value, high))


def required(parser: Parser, tree: Expression, start: int) -> Expression:
    if not (is_condition(tree) or is_call(tree, "ind")):
        message = f"{parser.source(start)} is not a condition. Use an inequality, as in a <= b."
        raise parser.error_from(start, message)
    return tree


def at_indicator_one(parser: Parser) -> bool:
    """Whether a 1 is the name of an indicator, as opposed to a factor."""
    following = parser.peek(1)
    if parser.next.text != "1" or following.kind not in (*BRACKETS, "_"):
        return False
    return following.kind == "_" or _holds_a_condition(parser, parser.place + 1)


def _holds_a_condition(parser: Parser, place: int) -> bool:
    kinds = parser.kinds_inside(place)
    if kinds <= BRACKETS and len(kinds) == 1:
        return _holds_a_condition(parser, place + 1)
    return bool(kinds & {*_RELATIONS, "and", "&", "or"}) and "if" not in kinds


def indicator(parser: Parser) -> Expression:
    start = parser.place
    name = parser.take()
    is_subscript = parser.accept("_")
    if parser.next.kind not in BRACKETS:
        raise name.error("An indicator needs its condition in brackets, as in ind(a <= b).")
    if is_subscript and not _holds_a_condition(parser, parser.place):
        return parser.bounded(_interval_indicator(parser), start)
    if _is_interval_then_value(parser):
        return parser.bounded(_interval_indicator(parser), start)
    tree = parser.bracketed(lambda: _conditions(parser), in_list=True)
    if is_subscript and parser.at("(", "sample", ")"):
        parser.bracketed(parser.take)  # 1_{x <= θ}(x) names its argument twice.
    return call("ind", required(parser, tree, start + 1))


def _is_interval_then_value(parser: Parser) -> bool:
    """`I[0, θ](x)`, which is what a PDF leaves of the subscript."""
    kinds = parser.kinds_inside(parser.place)
    is_followed = parser.tokens[parser.partners[parser.place] + 1].kind == "("
    return "," in kinds and not kinds & _RELATIONS and is_followed


def _conditions(parser: Parser) -> Expression:
    """Conditions with commas between them must all hold."""
    if parser.next.kind in BRACKETS and parser.fills_its_brackets(parser.place):
        return parser.bracketed(lambda: _conditions(parser), in_list=True)
    mark = parser.mark()
    trees = [parser.condition()]
    while parser.accept(",", ";"):
        trees.append(parser.condition())
    if len(trees) > 1:
        for tree in trees:
            required(parser, tree, mark.place)
    return reduce(lambda a, b: call("and", a, b), trees)


def _interval_indicator(parser: Parser) -> Expression:
    """`1_{[0, θ]}(x)`."""
    start = parser.place
    is_wrapped = parser.fills_its_brackets(start + 1)
    interval = parser.bracketed(lambda: _interval(parser)) if is_wrapped else _interval(parser)
    if parser.next.kind not in BRACKETS:
        raise parser.error_from(start, "Say what must lie in this interval, as in 1_[0, 1](x_i).")
    return call("ind", _in_interval(parser.bracketed(parser.sum), *interval))
