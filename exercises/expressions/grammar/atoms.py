"""Names, brackets and fractions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import ReadError
from ..lexing.tokens import Token
from ..lexing.vocabulary import vocabulary_of
from ..scope import Scope
from ..symbols import GREEK
from ..traversal import is_condition
from ..tree import Constant, Expression, Symbol, call
from . import calls, numbers, powers, terms
from .cursor import INDEX_LETTERS

if TYPE_CHECKING:
    from .parser import Parser

_FENCES = {"|(": "abs", "⌊": "floor", "⌈": "ceil"}
_BY_INITIAL = {"C": "choose", "B": "beta"}
_NOT_NUMBERS = ("nan", "na", "none", "null")


def symbol(parser: Parser) -> Expression:
    token = parser.next
    if parser.open and parser.is_named_outside(token.text):
        return parser.use_index(token.text, parser.take())
    if _is_function_of_that_name(parser):
        return calls.function(parser)
    parser.take()
    if parser.next.kind == "_" or (parser.next.kind == "^" and parser.peek(1).kind == "*"):
        raise _decorated_error(parser, token)
    return Symbol(token.text)


def _is_function_of_that_name(parser: Parser) -> bool:
    """A declared gamma or beta yields to the function only where it could not be a factor."""
    token, bracket = parser.next, parser.peek(1)
    if token.text == "beta":
        return _at_two_arguments(parser)
    if token.text != "gamma" or token.typeset or bracket.kind != "(" or bracket.spaced:
        return False
    if parser.shown(token) != "Gamma":
        raise token.error("gamma( could be a product or the function. Type gamma*( or Gamma(.")
    return True


def _at_two_arguments(parser: Parser) -> bool:
    return parser.peek(1).kind == "(" and "," in parser.kinds_inside(parser.place + 1)


def _decorated_error(parser: Parser, name: Token) -> ReadError:
    start = parser.place - 1
    parser.take()
    if parser.next.kind != "end":
        parser.place = parser.partners.get(parser.place, parser.place) + 1
    written = parser.source(start)
    if any(word in written.lower() for word in ("hat", "ml")):
        advice = "Write out what it stands for."
    else:
        advice = vocabulary_of(parser.scope).advice(name.text + "_")
    return parser.error_from(start, f"This problem has no {written}. {advice}")


def constant(parser: Parser) -> Expression:
    return Constant(parser.take().text)


def unknown(parser: Parser) -> Expression:
    token = parser.next
    if parser.is_named_outside(token.text) or (parser.scope.sample and token.text in INDEX_LETTERS):
        return parser.use_index(token.text, parser.take())
    if token.text in _BY_INITIAL and _at_two_arguments(parser):
        token.kind, token.text = "function", _BY_INITIAL[token.text]
        return calls.function(parser)
    if token.text.endswith("hat") or "hat" in (parser.peek(1).text, parser.peek(2).text):
        raise token.error("This problem has no such estimate. Write out what it stands for.")
    raise unknown_name(parser, token)


def unknown_name(parser: Parser, token: Token) -> ReadError:
    word = token.text
    if word == "placeholder":
        return token.error("A box is still empty. Fill it in.")
    if word == "E" and parser.peek(1).kind in ("(", "[", "_"):
        return token.error("Work out this expectation, and type the result.")
    if word.lower() in _NOT_NUMBERS:
        return token.error(f"{word} is not a number. Give the value that you found.")
    shown = GREEK.get(word, word) if token.typeset else word
    if token.typeset and word not in GREEK:
        return token.error(f"{parser.shown(token)} is not known here. See the notation help.")
    if not parser.scope.sample and word.lower() in ("x", "xbar", "xi"):
        advice = vocabulary_of(parser.scope).advice("the sample")
        return token.error(f"This answer does not depend on a sample, so has no {word}. {advice}")
    if _at_unit(parser, token):
        message = "Give just the number, in the units that the question uses. Remove the words."
        return ReadError(message, token.start, len(parser.text))
    used = {other.text for other in parser.tokens if other.kind == "symbol"}
    advice = vocabulary_of(parser.scope).advice(word, used)
    if token is parser.next and parser.peek(1).kind == "number" and not parser.peek(1).spaced:
        shown += parser.peek(1).text
    elif len(shown) > 2 and word not in GREEK:
        shown = f'"{shown}"'
    return token.error(f"This problem has no {shown}. {advice}")


def _at_unit(parser: Parser, token: Token) -> bool:
    """A word after a number. Only the question knows whether hours or minutes are right."""
    follows_a_number = any(t.kind == "number" and t.end <= token.start for t in parser.tokens)
    is_word = len(token.text) > 1 and token.text not in GREEK
    is_called = token is parser.next and parser.peek(1).kind == "("
    return parser.scope == Scope() and follows_a_number and is_word and not is_called


def hat(parser: Parser) -> Expression:
    start = parser.place
    parser.take()
    if parser.next.kind != "end":
        parser.place = parser.partners.get(parser.place, parser.place) + 1
    raise powers.estimate_error(parser, start)


def group(parser: Parser) -> Expression:
    is_iverson = parser.next.kind == "["
    tree = parser.bracketed(lambda: _inside_group(parser))
    return call("ind", tree) if is_iverson and is_condition(tree) else tree


def _inside_group(parser: Parser) -> Expression:
    tree = parser.expression()
    if parser.accept("over"):
        return call("div", tree, parser.sum())
    if parser.next.kind == "function" and parser.next.text == "choose":
        parser.take()
        return call("choose", tree, parser.sum())
    return tree


def bars(parser: Parser) -> Expression:
    opener = parser.take()
    tree = parser.within(parser.sum, in_bars=True)
    if not parser.accept("|"):
        raise opener.error("This | is never closed. Add the other |, or type abs(...).")
    return call("abs", tree)


def fenced(parser: Parser) -> Expression:
    return call(_FENCES[parser.next.kind], parser.bracketed(parser.sum))


def stacked(parser: Parser) -> Expression:
    function = "div" if parser.take().kind == "frac" else "choose"
    return call(function, tex_argument(parser), tex_argument(parser))


def tex_argument(parser: Parser) -> Expression:
    r"""A group or one character, as in `\frac12`."""
    token = parser.next
    if token.kind == "number":
        return numbers.single_digit(parser)
    if token.kind == "symbol":
        return Symbol(parser.take().text)
    return parser.atom() if token.kind == "{" else parser.nested(lambda: terms.signed(parser))
