"""A course's content as a folder: course.toml, lectures/*.md, exercises/*.toml and images/."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import tomlkit

from exercises.errors import AuthorError, blaming
from exercises.figures import parse_figure
from exercises.file_format import read_toml
from exercises.markdown import Figure, Practice, parse_lecture
from exercises.outline import AssignmentPlan, Outline
from exercises.parts.forms import Picture

BUNDLED = Path(__file__).parent / "content"
IMAGES = "../images/"  # from a lecture, in a folder and on the site alike

_STEM = re.compile(r"[A-Za-z0-9_-]{1,100}")
_IMAGE = re.compile(r'<img src="([^"]*)"')


@dataclass(frozen=True)
class CourseContent:
    title: str
    lectures: Mapping[str, str]  # Markdown by slug, in reading order
    exercises: Mapping[str, str]  # TOML by slug
    assignments: tuple[AssignmentPlan, ...]
    images: Mapping[str, bytes] = field(default_factory=dict)
    practice: tuple[str, ...] | None = None  # the exercises offered for it, if the folder says


def load_course(folder: Traversable = BUNDLED) -> CourseContent:
    """Raises AuthorError, naming the file, if anything is missing or malformed."""
    outline = _outline(folder / "course.toml")
    exercises = _files(folder / "exercises", ".toml")
    images = _files(folder / "images", ".png", ".jpg", ".jpeg", ".gif", ".webp")
    content = CourseContent(
        title=outline.title,
        lectures={slug: read_text(folder / "lectures" / f"{slug}.md") for slug in outline.lectures},
        exercises={Path(file.name).stem: read_text(file) for file in exercises},
        assignments=outline.assignment,
        images={file.name: file.read_bytes() for file in images},
        practice=outline.practice,
    )
    for slug in content.practice or ():
        _require_exercise(content.exercises, slug, "course.toml")
    _check_assignments(content)
    for slug, text in content.lectures.items():
        check_lecture(f"{slug}.md", text, content.exercises, content.images)
    return content


def course_files(content: CourseContent) -> dict[str, bytes]:
    """By path: what `load_course` reads back as the same content."""
    texts = {"course.toml": _outline_text(content)}
    texts |= {f"lectures/{slug}.md": text for slug, text in content.lectures.items()}
    texts |= {f"exercises/{slug}.toml": text for slug, text in content.exercises.items()}
    images = {f"images/{name}": data for name, data in content.images.items()}
    return {path: text.encode() for path, text in texts.items()} | images


def read_text(file: Traversable) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except FileNotFoundError as error:
        raise AuthorError(f"{file.name} cannot be read: there is no such file.") from error
    except OSError as error:
        raise AuthorError(f"{file.name} cannot be read: {error}") from error
    except UnicodeDecodeError as error:
        raise AuthorError(f"{file.name} cannot be read: save it as UTF-8.") from error
    if "\0" in text:
        raise AuthorError(f"{file.name} cannot be read: save it as UTF-8.")
    return text


def check_lecture(name: str, text: str, exercises: Container[str], images: Container[str]) -> None:
    lecture = parse_lecture(text)
    if not lecture.title:
        raise AuthorError(f"{name} needs a title: a line that starts with “# ”.")
    for piece in lecture.pieces:
        if isinstance(piece, Practice):
            _require_exercise(exercises, piece.exercise, name)
    prose = "".join(piece for piece in lecture.pieces if isinstance(piece, str))
    for source in map(unquote, _IMAGE.findall(prose)):
        is_known = source.startswith(IMAGES) and source.removeprefix(IMAGES) in images
        if not (is_known or source.startswith("data:")):
            raise AuthorError(f"{name} shows {source}. Add the image, and name it {IMAGES}NAME.")


def lecture_figures(text: str) -> Iterator[Picture]:
    figures = (piece for piece in parse_lecture(text).pieces if isinstance(piece, Figure))
    for position, figure in enumerate(figures, start=1):
        with blaming(f"figure {position}"):
            picture = parse_figure(figure.source)
        yield picture


def _files(folder: Traversable, *suffixes: str) -> list[Traversable]:
    """Less the hidden ones that macOS and editors leave."""
    listed = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else []
    files = [f for f in listed if f.name.lower().endswith(suffixes) and not f.name.startswith(".")]
    for file in files:
        if not _STEM.fullmatch(Path(file.name).stem):
            raise AuthorError(f"{file.name}: name it with up to 100 letters, digits, - and _.")
    return files


def _outline(file: Traversable) -> Outline:
    text = read_text(file)
    with blaming(file.name):
        return read_toml(Outline, text)


def _outline_text(content: CourseContent) -> str:
    lists = {"lectures": content.lectures, "practice": content.practice}
    slugs = {k: tomlkit.item(list(v)).multiline(True) for k, v in lists.items() if v is not None}
    plans = {"assignment": [*map(_plan_table, content.assignments)]} if content.assignments else {}
    return tomlkit.dumps({"title": content.title, **slugs, **plans})


def _plan_table(plan: AssignmentPlan) -> dict[str, Any]:
    """A problem to a line, which reads well in a diff."""
    problems = tomlkit.array().multiline(True)
    for problem in plan.problems:
        line = tomlkit.inline_table()
        line.update(problem.model_dump(exclude_defaults=True))
        problems.append(line)
    return plan.model_dump(exclude_none=True) | {"problems": problems}


def _check_assignments(content: CourseContent) -> None:
    slugs = [plan.slug for plan in content.assignments]
    for plan in content.assignments:
        if slugs.count(plan.slug) > 1:
            raise AuthorError(f"course.toml: two assignments have the slug {plan.slug}.")
        for slug in plan.exercises:
            _require_exercise(content.exercises, slug, "course.toml")


def _require_exercise(exercises: Container[str], slug: str, named_in: str) -> None:
    if slug not in exercises:
        raise AuthorError(f"{named_in} names {slug}, but there is no exercises/{slug}.toml.")
