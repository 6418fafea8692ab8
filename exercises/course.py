"""A course's content, read from a folder: course.toml, lectures/*.md and exercises/*.toml."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from exercises.errors import AuthorError, blaming
from exercises.file_format import read_toml
from exercises.markdown import Practice, parse_lecture
from exercises.parts.part import Table

BUNDLED = Path(__file__).parent / "content"

Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$", max_length=100)]
Title = Annotated[str, Field(min_length=1, max_length=200)]


class ProblemPlan(Table):
    exercise: Slug
    points: Decimal = Field(gt=0, le=1000, decimal_places=2)


class AssignmentPlan(Table):
    slug: Slug
    title: Title
    kind: Literal["homework", "quiz"]
    description: str = ""
    week: int = Field(ge=1, le=52)  # it is due at the end of this week of the term
    attempts: int = Field(ge=1, le=100)
    problems: tuple[ProblemPlan, ...] = Field(min_length=1)


class _Outline(Table):
    title: Title
    lectures: tuple[Slug, ...] = ()
    assignment: tuple[AssignmentPlan, ...] = ()


@dataclass(frozen=True)
class CourseContent:
    title: str
    lectures: Mapping[str, str]  # Markdown by slug, in reading order
    exercises: Mapping[str, str]  # TOML by slug
    assignments: tuple[AssignmentPlan, ...]


def load_course(folder: Path = BUNDLED) -> CourseContent:
    """Raises AuthorError, naming the file, if anything is missing or malformed."""
    outline = _outline(folder / "course.toml")
    content = CourseContent(
        title=outline.title,
        lectures={slug: read_text(folder / "lectures" / f"{slug}.md") for slug in outline.lectures},
        exercises={file.stem: read_text(file) for file in sorted(folder.glob("exercises/*.toml"))},
        assignments=outline.assignment,
    )
    _check_assignments(content)
    _check_lectures(content)
    return content


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise AuthorError(f"{file.name} cannot be read: {error}") from error


def _outline(file: Path) -> _Outline:
    text = read_text(file)
    with blaming(file.name):
        return read_toml(_Outline, text)


def _check_assignments(content: CourseContent) -> None:
    slugs = [plan.slug for plan in content.assignments]
    for plan in content.assignments:
        if slugs.count(plan.slug) > 1:
            raise AuthorError(f"course.toml: two assignments have the slug {plan.slug}.")
        for problem in plan.problems:
            _require_exercise(content, problem.exercise, "course.toml")


def _check_lectures(content: CourseContent) -> None:
    for slug, text in content.lectures.items():
        lecture = parse_lecture(text)
        if not lecture.title:
            raise AuthorError(f"{slug}.md needs a title: a line that starts with “# ”.")
        for piece in lecture.pieces:
            if isinstance(piece, Practice):
                _require_exercise(content, piece.exercise, f"{slug}.md")


def _require_exercise(content: CourseContent, slug: str, named_in: str) -> None:
    if slug not in content.exercises:
        raise AuthorError(f"{named_in} names {slug}, but there is no exercises/{slug}.toml.")
