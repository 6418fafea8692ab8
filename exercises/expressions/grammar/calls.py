"""Functions of single values, with brackets and without."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ..functions import FUNCTIONS
from ..idioms import IDIOMS
from ..lexing.tokens import BRACKETS, Token
from ..scope import Scope
from ..traversal import is_call, substitute
from ..tree import ONE, SIZE, Call, Constant, Expression, Number, call, integer
from . import arguments, atoms, numbers, powers, terms

if TYPE_CHECKING:
    from .parser import Parser

_PLAIN_FACTORS = ("symbol", "constant", "sample", "element")


def function(parser: Parser) -> Expression:
    start = parser.place
    token = parser.take()
    if token.text == "undefined":
        return call("undefined")
    if token.text == "log":
        return _logarithm(parser, start)
    if parser.shown(token) == r"\sqrt" and parser.next.kind != "(":
        return _radical(parser)
    exponent = _exponent_on_the_name(parser)
    tree = _applied(parser, token, start)
    return powers.power(tree, exponent) if exponent else tree


def _radical(parser: Parser) -> Expression:
    degree = parser.bracketed(parser.sum) if parser.next.kind == "[" else None
    value = numbers.number(parser) if parser.at("number") else atoms.tex_argument(parser)
    return call("pow", value, call("div", ONE, degree)) if degree else call("sqrt", value)


def at_raised_root(parser: Parser) -> bool:
    """`ⁿ√`."""
    return parser.at("^", "{") and parser.peek(3).kind == "}" and parser.peek(4).text == "sqrt"


def raised_root(parser: Parser) -> Expression:
    parser.take()
    degree, start = parser.atom(), parser.place
    parser.take()
    return call("pow", _operand(parser, start), call("div", ONE, degree))


def _exponent_on_the_name(parser: Parser) -> Expression | None:
    """The 2 of `log^2 x`. An exponent of -1 would mean the inverse function."""
    caret = parser.accept("^")
    if caret is None:
        return None
    exponent = parser.atom() if parser.next.kind in ("{", "number", "symbol") else None
    if exponent is None or is_call(exponent, "neg"):
        raise caret.error("Put this power after the brackets, as in log(x)^2, or write exp(x).")
    return exponent


def _applied(parser: Parser, token: Token, start: int) -> Expression:
    name = token.text
    if name in IDIOMS:
        return _idiom(parser, token, start)
    arity = FUNCTIONS[name].arity
    if arity == 1:
        return call(name, _operand(parser, start))
    if name == "choose" and parser.next.kind == "{":
        return call(name, atoms.tex_argument(parser), atoms.tex_argument(parser))
    values = arguments.positional(parser, token, arity)
    return powers.power(*values) if name == "pow" else Call(name, tuple(values))


def _logarithm(parser: Parser, start: int) -> Expression:
    if parser.next.text == "1" and parser.peek(1).text == "p" and parser.peek(2).kind == "(":
        parser.take()
        return _idiom(parser, parser.take().renamed("function", "log1p"), start)
    base = _base(parser)
    exponent = _exponent_on_the_name(parser)
    if base is None and _at_two_arguments(parser):
        value, base = _value_and_base(parser, start)
    else:
        value = _operand(parser, start)
        _check_power_after(parser, start, value)
    tree: Expression = call("log", value)
    if base is not None and base != Constant("e"):
        tree = call("div", tree, call("log", base))
    return powers.power(tree, exponent) if exponent else tree


def _base(parser: Parser) -> Expression | None:
    if parser.accept("_"):
        return numbers.single(parser) if parser.next.text.isdigit() else parser.atom()
    return numbers.single(parser) if _at_base_in_the_name(parser) else None


def _at_base_in_the_name(parser: Parser) -> bool:
    """`log2(x)` and `log10 x` have a base, while `log2` and `log2 pi` have an operand."""
    name, number, following = parser.peek(-1), parser.next, parser.peek(1)
    is_word = parser.shown(name).lower().endswith("log") and not name.typeset
    if not is_word or number.spaced or number.text not in ("2", "10"):
        return False
    if not following.spaced:
        return following.kind == "("
    return number.text == "10" and following.kind in (*_PLAIN_FACTORS, "number", "(")


def _at_two_arguments(parser: Parser) -> bool:
    if parser.next.kind != "(" or "," not in parser.kinds_inside(parser.place):
        return False
    inside = parser.tokens[parser.place : parser.partners[parser.place] + 1]
    comma = max(place for place, token in enumerate(inside) if token.kind == ",")
    before, after = inside[comma - 1], inside[comma + 1]
    if before.kind != "number" or after.kind != "number" or after.spaced:
        return True
    if before.text != "0" and before.text.isdigit() and inside[comma].text == ",":
        raise inside[comma].error(
            f"This comma could be a decimal comma or give a base. Type {before.text}.{after.text},"
            f" or put a space after the comma for base {after.text}."
        )
    return not before.text.isdigit()


def _value_and_base(parser: Parser, start: int) -> tuple[Expression, Expression]:
    given = arguments.matched(parser, parser.tokens[start], "x base")
    return given["x"], given["base"]


def _check_power_after(parser: Parser, start: int, value: Expression) -> None:
    """`log(1-θ)^(n-k)` is how many students write the log of a power."""
    is_needed_bracket = parser.peek(-1).kind == ")" and is_call(value, "add", "sub", "mul", "div")
    if not (is_needed_bracket and parser.next.kind == "^"):
        return
    mark = parser.mark()
    parser.take()
    exponent = parser.atom() if parser.next.kind == "{" else terms.signed(parser)
    if not isinstance(exponent, Number) and exponent != integer(-1):
        log, raised = parser.source(start, mark.place), parser.source(mark.place)
        inside = parser.source(start + 1)
        raise parser.ambiguous(start, f"({log}){raised}", f"log({inside})")
    parser.rewind(mark)


def _operand(parser: Parser, start: int) -> Expression:
    if parser.next.kind in BRACKETS:
        return parser.bracketed(parser.expression)
    if not (parser.at_atom() or parser.next.kind in ("-", "|")):
        name = parser.shown(parser.tokens[start])
        raise parser.error_from(start, f"{name} needs something to act on, as in {name}(2).")
    return parser.nested(lambda: _bare_operand(parser, start))


def _bare_operand(parser: Parser, start: int) -> Expression:
    """One factor, or a coefficient and its letters: `log θ`, `log 2πσ²`."""
    first, is_root = parser.place, parser.tokens[start].text == "sqrt"
    tree = terms.signed(parser)
    if isinstance(tree, Number) and not is_root:
        while parser.next.kind in _PLAIN_FACTORS:
            tree = call("mul", tree, parser.factor())
    if _could_go_on(parser, tree, is_root, parser.tokens[first].spaced):
        end = parser.place
        parser.accept("/", "*")
        terms.signed(parser)
        name, rest = parser.source(start, first), parser.source(end)
        short = f"{name}({parser.source(first, end)}){'' if rest[0] in '/*' else '*'}{rest}"
        raise parser.ambiguous(start, short, f"{name}({parser.source(first)})")
    return tree


def _could_go_on(parser: Parser, operand: Expression, is_root: bool, is_spaced: bool) -> bool:
    token, following = parser.next, parser.peek(1)
    is_number = isinstance(operand, Number)
    if token.kind == "/":
        if token.spaced or following.text == "log" or (is_number and operand != ONE):
            return False
        return is_root or following.text != SIZE.name or operand == ONE
    if token.kind == "*":
        return is_number and is_spaced and not token.spaced
    if token.kind in BRACKETS:
        return not is_root
    if token.kind == "function":
        return token.text == "sqrt" and not is_root
    is_indicator = token.text == "1" and following.kind in (*BRACKETS, "_")
    return token.kind in (*_PLAIN_FACTORS, "frac", "bar", "number") and not is_indicator


def _idiom(parser: Parser, token: Token, start: int) -> Expression:
    parameters = IDIOMS[token.text].parameters
    if " " in parameters:
        given = arguments.matched(parser, token, parameters + " log=0")
    else:
        given = {parameters: _operand(parser, start)}
    for value in given.values():
        parser.bounded(value, start)
    wants_log = given.pop("log", None) == ONE
    tree = substitute(_formula(token.text), given)
    return parser.bounded(call("log", tree) if wants_log else tree, start)


@cache
def _formula(name: str) -> Expression:
    from ..reading import parse  # An idiom is defined in the notation that it extends.

    parameters, formula = IDIOMS[name]
    names = (parameter.partition("=")[0].partition("|")[0] for parameter in parameters.split())
    return parse(formula, Scope(tuple(names)))
