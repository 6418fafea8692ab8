"""Definitions by cases, in words, in code and in LaTeX."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..functions import COMPARISONS, MIRRORS
from ..lexing.tokens import CLOSING
from ..traversal import children, free_symbols, is_condition, walk
from ..tree import Aggregate, Call, Expression, call
from . import arguments, conditions

if TYPE_CHECKING:
    from .parser import Parser

_UNDEFINED = call("undefined")
_ENDS_A_VALUE = frozenset({",", ";", ":", "&", "if", "for", "else", "end", *CLOSING})
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def by_cases(parser: Parser) -> Expression:
    if parser.next.kind == "if" and not at_spreadsheet_if(parser):
        return parser.nested(lambda: _if_first(parser))
    value = parser.condition()
    if parser.next.kind not in ("?", "if", "for", ",", ";"):
        return value
    if is_condition(value) and parser.accept("?"):
        then = parser.nested(parser.expression)
        parser.expect(":")
        return call("where", value, then, parser.nested(parser.expression))
    return parser.nested(lambda: _rows(parser, value)) if _at_condition(parser) else value


def _at_condition(parser: Parser) -> bool:
    token = parser.next
    if parser.in_list or token.kind == "?":
        return token.kind == "if"
    if token.kind in (",", ";"):
        rest = parser.tokens[parser.place :]
        return any(
            later.kind in COMPARISONS or later.kind in ("in", "if", "else") for later in rest
        )
    return True


def at_spreadsheet_if(parser: Parser) -> bool:
    return parser.peek(1).kind == "(" and bool(parser.kinds_inside(parser.place + 1) & {",", ";"})


def spreadsheet_if(parser: Parser) -> Expression:
    return call("where", *arguments.positional(parser, parser.take(), 3))


def _if_first(parser: Parser) -> Expression:
    """`if (c) a else b` and `if c then a else b`."""
    start = parser.place
    parser.take()
    is_worded = any(token.kind == "then" for token in parser.tokens[parser.place :])
    test = parser.atom() if parser.next.kind == "(" and not is_worded else parser.condition()
    conditions.required(parser, test, start + 1)
    parser.accept(",", ":")
    parser.accept("then")
    then = parser.sum()
    parser.accept(",", ";")
    if not parser.accept("else"):
        raise _no_otherwise(parser, start)
    return call("where", test, then, parser.expression())


def environment(parser: Parser) -> Expression:
    return parser.bracketed(lambda: _rows(parser, parser.sum()))


def _rows(parser: Parser, value: Expression) -> Expression:
    """The rest of a definition by cases, after its first value."""
    start = parser.place
    rows: list[tuple[Expression, Expression]] = []
    otherwise: Expression = _UNDEFINED
    while True:
        _skip(parser, ",", "&", ":", ";")
        if rows and parser.accept("else"):
            otherwise = value
            break
        _skip(parser, "if", "for")
        rows.append((_test(parser), value))
        _skip(parser, ",", ";", ".", "and")
        if parser.accept("else"):
            otherwise = parser.expression()
            break
        if not (parser.at_atom() or parser.next.kind == "-"):
            break
        value = parser.within(parser.sum, in_list=True)
    _skip(parser, ".", ";", *((",",) if parser.peek(1).kind == "endcases" else ()))
    if otherwise is _UNDEFINED and len(rows) == 1:
        return _with_proviso(parser, *rows[0], start)
    return _nested(rows, otherwise)


def _with_proviso(parser: Parser, test: Expression, value: Expression, start: int) -> Expression:
    """A whole answer may end with a support or a parameter space, as in `θ^-n for θ >= max(x)`."""
    is_whole_answer = parser.depth == 1 and parser.next.kind == "end"
    is_of_each = any(isinstance(node, Aggregate) and is_condition(node) for node in walk(test))
    is_of_a_parameter = not free_symbols(test).isdisjoint(parser.scope.variables)
    if not (parser.proviso_allowed and is_whole_answer and (is_of_each or is_of_a_parameter)):
        raise _no_otherwise(parser, start)
    return call("where", test, value, _UNDEFINED)


def _test(parser: Parser) -> Expression:
    """Conditions with commas between them. Outside any sum, one on x_i is on every x_i."""
    mark = parser.mark()
    test = conditions.required(parser, parser.within(parser.condition, in_list=True), mark.place)
    if parser.scope.sample and not parser.open and len(parser.loose) > mark.loose:
        test = conditions.for_all(parser, test, mark)
    if not _at_another_condition(parser):
        return parser.bounded(test, mark.place)
    parser.take()
    return call("and", test, parser.nested(lambda: _test(parser)))


def _at_another_condition(parser: Parser) -> bool:
    """As opposed to the value of the next case."""
    place = parser.place + 1
    while parser.next.kind == "," and (kind := parser.tokens[place].kind) not in _ENDS_A_VALUE:
        if kind in COMPARISONS or kind == "in":
            return True
        place = parser.partners.get(place, place) + 1
    return False


def _skip(parser: Parser, *kinds: str) -> None:
    while parser.accept(*kinds):
        pass


def _nested(rows: list[tuple[Expression, Expression]], otherwise: Expression) -> Expression:
    if otherwise is _UNDEFINED and _are_opposite(rows[0][0], rows[1][0]):
        rows, otherwise = rows[:1], rows[1][1]
    for test, value in reversed(rows):
        otherwise = call("where", test, value, otherwise)
    return otherwise


def _are_opposite(a: Expression, b: Expression) -> bool:
    if not isinstance(a, Call) or a.function not in _OPPOSITES:
        return False
    opposite = _OPPOSITES[a.function]
    return b in (Call(opposite, a.arguments), Call(MIRRORS[opposite], children(a)[::-1]))


def _no_otherwise(parser: Parser, start: int) -> Exception:
    return parser.error_from(
        start,
        "Say what the value is when this condition fails, as in: a if condition, 0 otherwise."
        " If the problem already assumes the condition, leave it out.",
    )
