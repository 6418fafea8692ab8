"""What the two printers share: how tightly things bind, and letters for indices."""

from enum import IntEnum

from .functions import COMPARISONS
from .traversal import free_symbols
from .tree import Expression


class Level(IntEnum):
    CASES = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    POWER = 7
    ATOM = 8


LEVELS = {
    "or": Level.OR,
    "and": Level.AND,
    "not": Level.NOT,
    **dict.fromkeys(COMPARISONS, Level.COMPARISON),
    **dict.fromkeys(("add", "sub", "neg"), Level.SUM),
    **dict.fromkeys(("mul", "div"), Level.PRODUCT),
    "pow": Level.POWER,
}


class IndexLetters:
    """The letters of the aggregates that are open while a tree is printed, nearest last."""

    def __init__(self, tree: Expression) -> None:
        self._tree = tree
        self._open: list[str] = []

    def __enter__(self) -> str:
        # Models use k and m as names, so deeper sums must look before they take a letter.
        taken = free_symbols(self._tree).union(self._open)
        self._open.append(next(letter for letter in "ijklmrstuvw" if letter not in taken))
        return self._open[-1]

    def __exit__(self, *_: object) -> None:
        self._open.pop()

    def __getitem__(self, distance: int) -> str:
        # The body of a sum may be printed by itself.
        return self._open[-1 - distance] if distance < len(self._open) else "i"
