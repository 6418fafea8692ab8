"""Writing a known mistake into an exercise's file, and leaving the rest of it as it is."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

from courseapp.insights.models import Naming
from exercises import Exercise
from exercises.errors import AuthorError

_HEADER = re.compile(r"""^[ \t]*\[\[\s*["']?part["']?\s*\]\]""", re.MULTILINE)


def amended(text: str, naming: Naming) -> str:
    """Raises AuthorError if the exercise cannot take it."""
    ids = [spec.part_id for spec in Exercise.parse(text).part_specs]
    if naming.part not in ids:
        raise AuthorError("the exercise no longer has this part.")
    start, end, place = _stretch(text, ids.index(naming.part))
    document: Any = tomlkit.parse(text[start:end])
    _append(document["part"][place], _fields(naming))
    result = text[:start] + tomlkit.dumps(document) + text[end:]
    Exercise.parse(result)
    return result


def _stretch(text: str, place: int) -> tuple[int, int, int]:
    """The text that holds a part, and its place there.

    Given the whole file, tomlkit would move any table that stands between two parts.
    """
    starts = [found.start() for found in _HEADER.finditer(text) if _is_whole(text[: found.start()])]
    if not starts:
        return 0, len(text), place
    return starts[place], [*starts, len(text)][place + 1], 0


def _is_whole(text: str) -> bool:
    """False if it ends inside a string."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _fields(naming: Naming) -> dict[str, object]:
    fields: dict[str, object] = {"name": naming.name, "answer": naming.formula}
    fields["feedback"] = naming.feedback
    return fields | ({"credit": naming.percent / 100} if naming.percent else {})


def _append(part: Any, fields: dict[str, object]) -> None:
    """In whichever of TOML's two forms the part's mistakes already have."""
    if isinstance(part.get("mistakes"), AoT):
        part["mistakes"].append(fields)
        return
    entry = tomlkit.inline_table()
    entry.update(fields)
    if "mistakes" not in part:
        part["mistakes"] = tomlkit.array().multiline(not isinstance(part, InlineTable))
    part["mistakes"].append(entry)
