"""What a run of letters means in a scope: one name, or several written together."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from ..functions import FUNCTIONS
from ..idioms import IDIOMS, SUMMARY_SPELLINGS
from ..scope import Scope
from ..symbols import GREEK, symbol_text

Meaning = tuple[str, str]
"""A token's kind and text."""

_BUILT_IN: dict[str, Meaning] = {
    **{name: ("function", name) for name in IDIOMS},
    **{
        spelling: ("function", name)
        for name, function in FUNCTIONS.items()
        for spelling in function.spellings.split()
    },
    **{spelling: ("aggregate", name) for spelling, name in SUMMARY_SPELLINGS.items()},
    **dict.fromkeys(("ind", "indicator", "indic", "I", "chi"), ("indicator", "ind")),
    **dict.fromkeys(("inf", "infty", "infinity", "oo"), ("constant", "inf")),
    "binom": ("function", "choose"),
    "binomial": ("function", "choose"),
    "pi": ("constant", "pi"),
    "e": ("constant", "e"),
    "bar": ("bar", "bar"),
    "hat": ("hat", "hat"),
}

_KEYWORDS = "and or not if then else for in to from of over"
# These are never found inside a longer word.
_WHOLE_WORDS: dict[str, Meaning] = {
    **{word: (word, word) for word in _KEYWORDS.split()},
    **dict.fromkeys(("when", "whenever", "provided"), ("if", "if")),
    **dict.fromkeys(("otherwise", "elsewhere", "ow"), ("else", "otherwise")),
    **dict.fromkeys(("sort", "sorted"), ("sort", "sort")),
    **dict.fromkeys(("int", "as.integer"), ("indicator", "ind")),
    "times": ("×", "times"),
    "percent": ("%", "percent"),
    "forall": ("forall", "forall"),
    "overline": ("bar", "bar"),
    "frac": ("frac", "frac"),
    "undefined": ("function", "undefined"),
}
_NEVER_SPLIT = {*GREEK, "nan", "na", "base", "ddof", "axis", "range", "each", "every", "mle"} - {
    "xi"
}
LONGEST_WORD = 40
_MARKED = re.compile(r"([A-Za-z]+)(\d*)(star|hat)")


class Vocabulary:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.declared = _spellings(scope.variables)
        self.has_compounds = any(
            not name.isalpha() or (len(name) > 1 and name not in GREEK) for name in scope.variables
        )
        self._names = _BUILT_IN | _of_the_sample(scope)
        self._names |= {spelling: ("symbol", name) for spelling, name in self.declared.items()}
        self._folded = {
            spelling.lower(): meaning
            for spelling, meaning in (_WHOLE_WORDS | self._names).items()
            if len(spelling) > 1
        }
        self.pieces = lru_cache(maxsize=512)(self._pieces)
        self._split = lru_cache(maxsize=512)(self._split_afresh)

    def _pieces(self, word: str) -> tuple[Meaning, ...]:
        """The meanings in a word, in order. A word that has none is one `unknown` piece."""
        return tuple(meaning for meaning, _ in self.spans(word))

    def spans(self, word: str) -> tuple[tuple[Meaning, int], ...]:
        """Each meaning in a word, with the number of letters that it takes."""
        meaning = self._names.get(word) or _WHOLE_WORDS.get(word) or self._in_any_case(word)
        if meaning:
            return ((meaning, len(word)),)
        may_split = len(word) <= LONGEST_WORD and word.lower() not in _NEVER_SPLIT
        return (may_split and self._split(word)) or ((("unknown", word), len(word)),)

    def _in_any_case(self, word: str) -> Meaning | None:
        """Phones capitalize the first word, and spreadsheets all of them."""
        if word in ("Sigma", "Pi") and word.lower() not in self.declared:
            return ("aggregate", "sum") if word == "Sigma" else ("constant", "pi")
        if word == "Var":  # The variance of the distribution, as often as R's var.
            return "aggregate", "variance"
        return None if word == "phi" else self._folded.get(word.lower())

    def _split_afresh(self, word: str) -> tuple[tuple[Meaning, int], ...]:
        """The way to spell a word from the fewest names, or nothing."""
        best: tuple[tuple[Meaning, int], ...] = ()
        for length in range(len(word), 0, -1):
            head, rest = word[:length], word[length:]
            meaning = ("unknown", head) if head in ("i", "j", "k") else None
            meaning = self._names.get(head, meaning)
            if meaning and (not rest or self._split(rest)):
                found = ((meaning, length), *(self._split(rest) if rest else ()))
                best = found if not best or len(found) < len(best) else best
        return best

    def advice(self, word: str, used: Collection[str] = ()) -> str:
        """What to type in place of an unknown name, in an answer that has used some known ones."""
        variables = self.scope.variables
        known = [*variables, *(("n", "xbar") if self.scope.sample else ())]
        functions = ("log", "exp", "sqrt", "sum", "prod", "mean", "median", "max", "min", "abs")
        by_folded = {name.lower(): name for name in (*functions, "e", "pi", *known)}
        close = get_close_matches(word.lower()[:LONGEST_WORD], by_folded, n=1, cutoff=0.7)
        close = close or [name for name in by_folded if len(word) > 2 and name.startswith(word)]
        if close:
            return f"Did you mean {symbol_text(by_folded[close[0]])}?"
        if len(variables) == 1 and variables[0] not in used and (len(word) == 1 or word in GREEK):
            return f"Did you mean {symbol_text(variables[0])}?"
        names = [*map(symbol_text, variables), *(("x_i", "n") if self.scope.sample else ())]
        return f"Write it in terms of {_listed(names)}." if names else "Give a number."


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _of_the_sample(scope: Scope) -> dict[str, Meaning]:
    if scope.sample:
        return {"x": ("sample", "x"), "X": ("sample", "x"), "n": ("symbol", "n")}
    return {"X": ("symbol", "x")} if "x" in scope.variables else {}


def _spellings(variables: tuple[str, ...]) -> dict[str, str]:
    """Each way to write a declared name once its underscores and braces are gone."""
    exact = {name.replace("_", ""): name for name in variables}
    others: dict[str, str] = {}
    for spelling, name in exact.items():
        if marked := _MARKED.fullmatch(spelling):
            stem, number, mark = marked.groups()
            marks = ("star", "true") if mark == "star" else _ESTIMATOR_MARKS
            others |= {stem + number + other: name for other in marks}
            others[stem + mark + number] = name
        elif spelling.startswith("x"):
            others["X" + spelling[1:]] = name
    return others | exact


_ESTIMATOR_MARKS = tuple(
    form.format(label)
    for label in ("n", "MLE", "mle", "ML", "nMLE")
    for form in ("hat{}", "{}hat", "{}")
    if form.format(label) != "n"
)

vocabulary_of = lru_cache(maxsize=256)(Vocabulary)
