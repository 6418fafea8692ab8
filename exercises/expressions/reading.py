"""Text to a tree."""

from collections.abc import Callable

from .errors import ReadError
from .grammar import atoms
from .grammar.cursor import WHOLE_SAMPLE, LooseIndex
from .grammar.parser import Parser
from .grammar.soundness import check_aggregates
from .lexing.framing import unframed, without_constant
from .lexing.names import named
from .lexing.scanner import scan
from .scope import Scope
from .tree import Expression

Equality = Callable[[Expression, Expression], bool]

_MOST_REREADINGS = 4


def parse(
    text: str, scope: Scope, *, constant_allowed: bool = False, are_equal: Equality | None = None
) -> Expression:
    """Read text in any of the notations, or raise ReadError.

    With `constant_allowed`, a `+ C` is dropped. With `are_equal`, working such as `7/20 = 0.35`
    is read as its first side, provided that the others equal it.
    """
    tokens = without_constant(unframed(scan(text), scope), scope, constant_allowed)
    if not tokens:
        raise ReadError("Type an answer.", 0, len(text))
    tokens, greedy = named(tokens, scope), set[int]()
    while True:
        parser = Parser(tokens, text, scope, greedy)
        sides = _sides(parser)
        if not parser.loose:
            return _first_side(parser, sides, are_equal)
        stray = parser.loose[0]
        earlier = [p for p in parser.could_be_greedy if tokens[p].start < stray.token.start]
        if not earlier or len(greedy) == _MOST_REREADINGS:
            raise _stray_error(parser, stray)
        greedy.add(max(earlier))


def _sides(parser: Parser) -> list[tuple[int, Expression]]:
    sides = [(0, parser.expression())]
    while parser.accept("="):
        sides.append((parser.place - 1, parser.expression()))
    if parser.next.kind != "end":
        raise parser.unexpected()
    return sides


def _first_side(
    parser: Parser, sides: list[tuple[int, Expression]], are_equal: Equality | None
) -> Expression:
    first = sides[0][1]
    for count, (place, side) in enumerate(sides):
        parser.bounded(side, place)
        if parser.scope.sample:
            check_aggregates(side, len(parser.text))
        if count and not (are_equal and count < _MOST_REREADINGS and are_equal(first, side)):
            raise parser.tokens[place].error("Give just the final answer, without this = sign.")
    return first


def _stray_error(parser: Parser, stray: LooseIndex) -> ReadError:
    token = stray.token
    if token.kind == "unknown":
        return atoms.unknown_name(parser, token)
    if stray.letter == WHOLE_SAMPLE:
        return token.error(
            "x is the whole sample. Say how to combine it, as in sum(x), mean(x) or max(x)."
        )
    return token.error(
        f"x_{stray.letter} is outside any sum over {stray.letter}. Put it inside the brackets"
        f" of one, as in sum(x_{stray.letter}) or prod(x_{stray.letter})."
    )
