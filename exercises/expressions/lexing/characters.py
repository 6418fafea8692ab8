"""Undoing what phones, word processors and PDFs do to characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_LOOKALIKES = {
    "-": "−–—‐‑‒―﹣⁃˗➖",
    "*": "∗⋆★✱＊⁎﹡",
    "×": "✕✖⨯✗",
    "·": "⋅∙•‧⸱・",
    "/": "⁄∕÷➗⧸",
    "+": "➕",
    "^": "ˆ",
    "|": "∣│ǀ",
    "'": "’‘′ʹ´",
    ":": "∶",
    "…": "⋯᠁",
    "≤": "≦⩽",
    "≥": "≧⩾",
    "≠": "≠",
    "∉": "∉",
    "∈": "∊",
    "\u0304": "¯‾ˉ\u0305",
    "𝟙": "𝟙𝕀",
    "x": "х",
    "X": "ХΧ",
    "e": "е",
    "p": "р",
    "a": "а",
    "θ": "ѳөɵ",
    "∑": "⅀Ʃ",
    "(": "❨⟮",
    ")": "❩⟯",
    # Word's equation editor, in its linear form.
    "{": "〖",
    "}": "〗┤",
    " ": "▒█■├\u200b\u2062",
    ",": "\u2063、",
}
_REPLACEMENTS = {odd: plain for plain, odds in _LOOKALIKES.items() for odd in odds}
_SMALL_FRACTION = re.compile("([⁰¹²³⁴-⁹]{1,9})[⁄/]([₀-₉]{1,9})")
_LONGEST_EXPANSION = 4
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def normalize(text: str) -> tuple[str, Sequence[int]]:
    """The text in ordinary characters, and where each of them came from."""
    if text.isascii():
        return text, range(len(text))
    pieces, origins, script = [], list[int](), ""
    fractions = _fraction_characters(text)
    for place, character in enumerate(text):
        level, plain = fractions.get(place) or _plain(character)
        if script and level != script and (plain or level):
            if _continues(script, text, place):
                level, plain = script, "." if character in ".·" else "/"
            else:
                pieces.append("}")
                origins.append(place - 1)
                script = ""
        if level and not script:
            plain, script = level + "{" + plain, level
        pieces.append(plain)
        origins += [place] * len(plain)
    if script:
        pieces.append("}")
        origins.append(len(text) - 1)
    return "".join(pieces), origins


def _fraction_characters(text: str) -> dict[int, tuple[str, str]]:
    """In ⁷⁄₂₀ the small digits are a fraction, and neither a power nor a subscript."""
    found: dict[int, tuple[str, str]] = {}
    for match in _SMALL_FRACTION.finditer(text):
        found |= dict.fromkeys(range(*match.span()), ("", ""))
        top, bottom = (unicodedata.normalize("NFKD", part) for part in match.groups())
        found[match.start()] = ("", rf"\frac{{{top}}}{{{bottom}}}")
    return found


def _continues(script: str, text: str, place: int) -> bool:
    """Unicode has no raised point or slash, so 2⁰·⁵ and x¹⁄² borrow the ordinary ones."""
    following = text[place + 1 : place + 2]
    return text[place] in "./⁄·ᐟ" and bool(following) and _plain(following)[0] == script


@lru_cache(maxsize=2048)
def _plain(character: str) -> tuple[str, str]:
    """Whether a character is raised (^), lowered (_) or neither, and what it stands for."""
    if character in _REPLACEMENTS:
        return "", _REPLACEMENTS[character]
    if unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return "", ""
    if character.isspace():
        return "", " "
    if character.isdecimal():
        return "", str(unicodedata.decimal(character))
    form = unicodedata.decomposition(character).partition(" ")[0]
    plain = "".join(_REPLACEMENTS.get(c, c) for c in unicodedata.normalize("NFKD", character))
    if character in "ºª" or len(plain) > _LONGEST_EXPANSION:
        return "", character
    if form == "<fraction>":
        return "", r"\frac{" + plain.replace("/", "}{") + "}"
    return _SCRIPTS.get(form, ""), plain
