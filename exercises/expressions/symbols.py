"""How a variable's name is shown."""

import re
import unicodedata
from functools import lru_cache

_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""


def _letter(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


GREEK = {name: _letter(name) for name in _NAMES.split()}

_WIDE_ACCENTS = {"hat": "widehat", "bar": "overline"}
_PARTS = re.compile(
    rf"(?P<stem>{'|'.join(GREEK)}|[A-Z]+(?=max|min)|[A-Za-z]+)"
    r"_?(?P<subscript>\w*?)(?:_?(?P<mark>star|hat|bar))?"
)


@lru_cache(maxsize=1024)
def symbol_latex(name: str) -> str:
    parts = _PARTS.fullmatch(name)
    if parts is None:
        return _upright(name)
    stem, subscript, mark = parts.groups()
    latex = _word_latex(stem)
    if mark in _WIDE_ACCENTS:
        accent = mark if len(stem) == 1 or stem in GREEK else _WIDE_ACCENTS[mark]
        latex = rf"\{accent}{{{latex}}}"
    if subscript:
        latex += f"_{subscript}" if len(subscript) == 1 else f"_{{{_word_latex(subscript)}}}"
    return latex + "^*" if mark == "star" else latex


def symbol_text(name: str) -> str:
    """The name for a message: θ for theta, and θ^* for theta_star."""
    parts = _PARTS.fullmatch(name)
    if parts is None or parts["stem"] not in GREEK:
        return name.replace("_star", "^*")
    rest = name[parts.end("stem") :]
    return GREEK[parts["stem"]] + {"_star": "^*", "_hat": "\u0302"}.get(rest, rest)


def _word_latex(word: str) -> str:
    if word in GREEK:
        return "\\" + word
    return word if len(word) == 1 or word.isdigit() else _upright(word)


def _upright(word: str) -> str:
    return r"\mathrm{" + word.replace("_", r"\_") + "}"
