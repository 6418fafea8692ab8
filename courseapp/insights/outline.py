"""An exercise's parts, apart from any one student's numbers."""

import re
from typing import Any

import numpy as np

from courseapp.library.models import Exercise as Entry
from exercises import Exercise
from exercises.drawing import draw_constants
from exercises.parts.part import Part


def latest(entry: Entry) -> Exercise:
    return entry.versions.latest().parse()


def parts_of(exercise: Exercise) -> dict[str, Part[Any]]:
    constants = draw_constants(exercise.spec.constants, np.random.default_rng(0))
    sheets = (exercise.sheet(case, constants) for case in exercise.cases or [""])
    return {part.id: part for sheet in sheets for part in sheet.parts if part.applies}


def unfilled(text: str) -> str:
    """With `c` where a student would see their own value of it."""
    return re.sub(r"@\{([^{}]*)\}", r"\1", text)
