"""The token, and the pairing of brackets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import ReadError

CLOSERS = {"(": ")", "[": "]", "{": "}", "|(": "|)", "⌊": "⌋", "⌈": "⌉", "cases": "endcases"}
CLOSING = frozenset(CLOSERS.values())
BRACKETS = frozenset("([{")


@dataclass(slots=True)
class Token:
    kind: str
    """A sign or keyword itself, or a class such as `number`, `word`, `symbol` or `function`."""
    text: str
    start: int
    end: int
    spaced: bool = False
    """Whether a space comes before it."""
    typeset: bool = False
    """Whether it was a LaTeX command or a mathematical sign, as opposed to a typed word."""
    module: str = ""
    """The `np` of `np.var`."""

    def renamed(self, kind: str, text: str) -> Token:
        return Token(kind, text, self.start, self.end, self.spaced, self.typeset, self.module)

    def error(self, message: str) -> ReadError:
        return ReadError(message, self.start, self.end)


def pair_brackets(tokens: list[Token], text: str) -> dict[int, int]:
    """The place of each opening bracket's partner. Shapes may differ, as they do in [0, 1)."""
    partners, opened = {}, []
    for place, token in enumerate(tokens):
        if token.kind in CLOSERS:
            opened.append(place)
        elif token.kind in CLOSING:
            if not opened:
                sign = text[token.start : token.end]
                raise token.error(f"This {sign} closes nothing. Remove it, or open a bracket.")
            partners[opened.pop()] = place
    if opened:
        token = tokens[opened[-1]]
        sign = text[token.start : token.end]
        raise token.error(f"This {sign} is never closed. Add its closing bracket.")
    return partners


def outermost(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that are in no brackets, and their places."""
    depth = 0
    for place, token in enumerate(tokens):
        if token.kind in CLOSERS:
            depth += 1
        elif token.kind in CLOSING:
            depth -= 1
        elif depth == 0:
            yield place, token


def closing(tokens: list[Token], place: int) -> int:
    """The place of one bracket's partner, or the end if it has none."""
    depth = 0
    for end in range(place, len(tokens)):
        depth += (tokens[end].kind in CLOSERS) - (tokens[end].kind in CLOSING)
        if not depth:
            return end
    return len(tokens)
