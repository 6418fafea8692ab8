"""What a student sees of one part before answering. Nothing here depends on the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar

Picture = Mapping[str, Any]
"""JSON that the browser draws: a model's expression tree, a sample and what to show of them."""

VALUE = "value"
"""The name of the only field of a form that has one."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str  # LaTeX


@dataclass(frozen=True)
class Entry:
    """One box for a formula or a number."""

    widget: ClassVar[str] = "entry"
    label: str  # LaTeX to stand before the box; may be empty
    is_formula: bool
    variables: tuple[str, ...] = ()
    has_sample: bool = False


@dataclass(frozen=True)
class Option:
    value: str
    text: str  # Markdown


@dataclass(frozen=True)
class Choices:
    """Options in the order shown. The answer is the chosen values, joined by commas."""

    widget: ClassVar[str] = "choices"
    options: tuple[Option, ...]
    multiple: bool = False


@dataclass(frozen=True)
class PointPair:
    """Two points of the parameter space, with one box for each coordinate."""

    widget: ClassVar[str] = "point_pair"
    first: tuple[Field, ...]
    second: tuple[Field, ...]


@dataclass(frozen=True)
class Sliders:
    """The likelihood explorer. The answer has one field for each of the picture's `sliders`."""

    widget: ClassVar[str] = "sliders"
    picture: Picture


Form = Entry | Choices | PointPair | Sliders


@dataclass(frozen=True)
class Hint:
    text: str  # Markdown; kept from the browser until it is asked for
    cost: Decimal  # the share of the part's credit that later answers give up


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    prompt: str  # Markdown
    form: Form
    fields: tuple[str, ...]  # the keys of an answer to it
    hints: tuple[Hint, ...] = ()
    attempts: int | None = None  # a limit that holds however many the assignment allows
