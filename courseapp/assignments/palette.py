"""The keys beside a formula box."""

import unicodedata
from dataclasses import dataclass

from exercises.parts.forms import Entry


@dataclass(frozen=True)
class Key:
    face: str
    name: str
    before: str  # inserted before the cursor, or before the selection if there is an `after`
    after: str = ""


SAMPLE_KEYS = (
    Key("x̄", "Sample mean", "xbar"),
    Key("xᵢ", "One observation", "x_i"),
    Key("Σ", "Sum over the sample", "Σ(", ")"),
    Key("Π", "Product over the sample", "Π(", ")"),
    Key("max", "Largest value", "max(", ")"),
    Key("min", "Smallest value", "min(", ")"),
    Key("1{ }", "Indicator", "1{", "}"),
    Key("≤", "At most", "≤"),
)
FUNCTION_KEYS = (
    Key("log", "Natural logarithm", "log(", ")"),
    Key("exp", "Exponential", "exp(", ")"),
    Key("√", "Square root", "sqrt(", ")"),
    Key("^", "Power", "^"),
)


def palette_for(entry: Entry) -> tuple[Key, ...]:
    if not entry.is_formula:
        return ()
    letters = [key for name in entry.variables if (key := _greek_key(name))]
    return (*letters, *(SAMPLE_KEYS if entry.has_sample else ()), *FUNCTION_KEYS)


def _greek_key(variable: str) -> Key | None:
    """Latin letters need no key: every keyboard has them."""
    name = variable.partition("^")[0].partition("_")[0]
    try:
        letter = unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
    except KeyError:
        return None
    written = letter + variable.removeprefix(name)
    return Key(written.replace("^", ""), variable, written) if name.islower() else None
