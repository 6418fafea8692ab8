"""Answers, and what grading makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from exercises.parts.forms import Picture

Answer = Mapping[str, str]
"""The raw text of each field of a form."""


@dataclass(frozen=True)
class Reading:
    """How an answer was understood, whatever the key is."""

    readable: bool
    read_as: str = ""  # LaTeX; empty for a choice
    message: str = ""  # plain text: why it cannot be read
    fingerprint: str = ""  # equal for two spellings of one answer, such as 0.4 and .40


@dataclass(frozen=True)
class Result:
    """An `invalid` result costs no attempt, so it never depends on the key."""

    verdict: Literal["correct", "partial", "incorrect", "invalid"]
    credit: Decimal = Decimal(0)  # from 0 to 1
    read_as: str = ""  # LaTeX
    message: str = ""  # plain text if invalid, since it may quote the student; else Markdown
    mistake: str = ""  # the name of the known mistake that was made
    picture: Picture | None = None


@dataclass(frozen=True)
class Attempt:
    """A graded answer that cost an attempt."""

    part: str
    answer: Answer
    credit: Decimal
    hints_taken: int = 0  # of this part, before this answer


@dataclass(frozen=True)
class Solution:
    key: str  # Markdown: the right answer alone
    working: str  # Markdown: how to get there, with the student's own numbers
    picture: Picture | None = None
