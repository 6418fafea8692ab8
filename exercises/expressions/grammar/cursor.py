"""The parser's place in the tokens, what is open around it, and the errors that point there."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ..errors import ReadError
from ..lexing.tokens import CLOSERS, CLOSING, Token, pair_brackets
from ..limits import MAX_NESTING, MAX_STEPS, check_size
from ..scope import Scope
from ..tree import Expression, Symbol

T = TypeVar("T")

WHOLE_SAMPLE = ""
"""The letter of the index that a bare `x` has."""

INDEX_LETTERS = ("i", "j", "k")
_LOOKAHEAD = 6


class LooseIndex(NamedTuple):
    """A use of an index that no aggregate has claimed yet."""

    letter: str
    token: Token


class Mark(NamedTuple):
    place: int
    loose: int


def placeholder(letter: str) -> str:
    """The symbol that stands for a loose index. No declared name can clash with it."""
    return "#" + letter


def is_placeholder(name: str) -> bool:
    return name.startswith("#")


class Cursor:
    def __init__(self, tokens: list[Token], text: str, scope: Scope) -> None:
        self.text = text
        self.scope = scope
        self.partners = pair_brackets(tokens, text)
        self.tokens = tokens + [Token("end", "", len(text), len(text), True)] * _LOOKAHEAD
        self.place = 0
        self.next = self.tokens[0]
        self.steps = 0
        self.depth = 0
        self.in_list = False
        """Whether a comma separates items here. Elsewhere it may be a decimal comma."""
        self.in_bars = False
        self.loose: list[LooseIndex] = []
        self.open: list[tuple[str, ...]] = []
        """The letters that each enclosing aggregate names."""

    def peek(self, offset: int) -> Token:
        return self.tokens[self.place + offset]

    def take(self) -> Token:
        token = self.next
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise token.error("This is too intricate. Put brackets around what each sum covers.")
        if token.kind == "end":
            raise self.unexpected()
        self.place += 1
        self.next = self.tokens[self.place]
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    def expect(self, kind: str) -> Token:
        if self.next.kind != kind:
            raise self.unexpected()
        return self.take()

    def at(self, *kinds: str) -> bool:
        """Whether the next tokens are of these kinds, in order."""
        return all(self.peek(offset).kind == kind for offset, kind in enumerate(kinds))

    def mark(self) -> Mark:
        return Mark(self.place, len(self.loose))

    def rewind(self, mark: Mark) -> None:
        self.place, self.next = mark.place, self.tokens[mark.place]
        del self.loose[mark.loose :]

    def use_index(self, letter: str, token: Token) -> Expression:
        self.loose.append(LooseIndex(letter, token))
        return Symbol(placeholder(letter))

    def is_named_outside(self, letter: str) -> bool:
        return any(letter in letters for letters in self.open)

    def nested(self, read: Callable[[], T]) -> T:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.next.error("This is nested too deeply. Remove some brackets.")
        result = read()
        self.depth -= 1
        return result

    def within(self, read: Callable[[], T], *, in_list: bool = False, in_bars: bool = False) -> T:
        outside = self.in_list, self.in_bars
        self.in_list, self.in_bars = in_list, in_bars
        result = self.nested(read)
        self.in_list, self.in_bars = outside
        return result

    def bracketed(self, read: Callable[[], T], *, in_list: bool = False) -> T:
        opener = self.take()
        result = self.within(read, in_list=in_list)
        if self.next.kind in CLOSING and self.next.kind != CLOSERS[opener.kind]:
            raise self.next.error(
                f"This {self.shown(self.next)} does not match the {self.shown(opener)} before it."
                " Use the same kind of bracket at both ends."
            )
        self.expect(CLOSERS[opener.kind])
        return result

    def kinds_inside(self, place: int) -> set[str]:
        """The kinds of token directly inside the bracket that opens at a place."""
        kinds, inner, end = set(), place + 1, self.partners[place]
        while inner < end:
            kinds.add(self.tokens[inner].kind)
            inner = self.partners.get(inner, inner) + 1
        return kinds

    def fills_its_brackets(self, place: int) -> bool:
        """Whether a bracket opens here that is all that the one just before it holds."""
        return place in self.partners and self.partners[place] + 1 == self.partners.get(place - 1)

    def bounded(self, tree: Expression, start: int) -> Expression:
        """Check a tree's size before it is copied or walked."""
        check_size(tree, self.tokens[start].start, self.peek(-1).end)
        return tree

    def shown(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def source(self, start: int, end: int | None = None) -> str:
        """The text of the tokens from `start` up to `end`, by default the next one."""
        last = self.tokens[(self.place if end is None else end) - 1]
        return self.text[self.tokens[start].start : last.end].strip()

    def error_from(self, start: int, message: str) -> ReadError:
        return ReadError(message, self.tokens[start].start, self.peek(-1).end)

    def ambiguous(self, start: int, one: str, other: str, end: int | None = None) -> ReadError:
        message = f"{self.source(start, end)} could mean {one} or {other}. Type the one you mean."
        last = self.tokens[(self.place if end is None else end) - 1]
        return ReadError(message, self.tokens[start].start, last.end)

    def missing(self) -> ReadError:
        """No number, name or bracket comes where one must."""
        if self.next.kind in ("sign", "'", "font"):
            return self.unexpected()
        if self.place == 0:
            sign = self.shown(self.next)
            return self.next.error(f"Something is missing before {sign}. Add it, or remove {sign}.")
        last = self.peek(-1)
        return last.error(f"Something is missing after {self.shown(last)}. Add a number or a name.")

    def unexpected(self) -> ReadError:
        token = self.next
        if token.kind == "end":
            last = self.peek(-1)
            return last.error(f"The answer stops early, after {self.shown(last)}. Finish it.")
        sign = self.shown(token)
        if not sign.isprintable():
            sign = "this hidden character"
        advice = _ADVICE.get(token.kind) or _ADVICE.get(
            sign, "Remove it, or see the notation help."
        )
        return token.error(f"There is no way to read {sign} here. {advice}")


_ADVICE = {
    ",": "Give one answer and nothing after it. For decimals, use a point, as in 0.35.",
    "_": "Subscripts go on the observations, as in x_i, and on sums, as in sum_{i=1}^n.",
    "dots": "Give the first and last terms, as in x_1 + ... + x_n.",
    "'": "Work out the derivative, and type the result.",
    "±": "Give one value, with + or -.",
    ":": "For a fraction, type /.",
    "|": "Put | on both sides, as in |x|, or type abs(x).",
}
