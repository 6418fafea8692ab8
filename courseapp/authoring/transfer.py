"""A course to and from its folder, zipped or not."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath

from django.db import transaction
from django.template.defaultfilters import pluralize

from courseapp.assignments.importing import import_content, plan_of
from courseapp.authoring.images import media_type_of
from courseapp.authoring.searching import bank_of
from courseapp.courses.models import Course
from exercises import AuthorError
from exercises.course import CourseContent, course_files, load_course
from exercises.errors import blaming

MOST_BYTES = 200_000_000  # zipped or unpacked
MOST_FILES = 10_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


def content_of(course: Course) -> CourseContent:
    return CourseContent(
        title=course.title,
        lectures=dict(course.lectures.values_list("slug", "text")),
        exercises=_exercises_of(course),
        assignments=tuple(map(plan_of, course.assignments.order_by("pk"))),
        images={image.name: bytes(image.data) for image in course.images.all()},
        practice=tuple(
            sorted(course.exercises.filter(is_offered=True).values_list("slug", flat=True))
        ),
    )


def archive_of(course: Course) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in sorted(course_files(content_of(course)).items()):
            archive.writestr(path, data)
    return buffer.getvalue()


def read_archive(data: bytes) -> CourseContent:
    """Nothing is unpacked to disk. The course may sit in a folder, as zip programs leave it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return load_course(zipfile.Path(archive, _root_of(archive)))
    except DAMAGE as error:
        raise AuthorError("This is not a whole zip file without a password.") from error


def untested_files(course: Course, content: CourseContent) -> dict[str, str]:
    """What this course and the bundled one do not already hold, by path."""
    bundled = load_course()
    known = {*bundled.exercises.values(), *bundled.lectures.values()}
    known |= {*_exercises_of(course).values(), *course.lectures.values_list("text", flat=True)}
    files = {f"exercises/{slug}.toml": text for slug, text in content.exercises.items()}
    files |= {f"lectures/{slug}.md": text for slug, text in content.lectures.items()}
    return {path: text for path, text in files.items() if text not in known}


def import_course(
    course: Course, content: CourseContent, term_starts: date, offers_new: bool
) -> list[str]:
    """All or nothing. Returns what happened, in sentences."""
    images = {name: _image_fields(name, data) for name, data in content.images.items()}
    with transaction.atomic():
        before = content_of(course)
        for name, fields in images.items():
            course.images.update_or_create(name=name, defaults=fields)
        kept = import_content(course, content, term_starts)
        if content.practice is None:
            course.exercises.exclude(slug__in=before.exercises).update(is_offered=offers_new)
        after = content_of(course)
    plans = [{plan.slug: plan for plan in each.assignments} for each in (before, after)]
    return [
        _tally("exercise", before.exercises, after.exercises),
        _tally("lecture", before.lectures, after.lectures),
        _tally("assignment", *plans),
        _tally("image", before.images, after.images),
        *(
            f"Students have begun {each}, so it was left as it is. Edit it by hand."
            for each in kept
        ),
    ]


def _exercises_of(course: Course) -> dict[str, str]:
    return {entry.exercise.slug: entry.text for entry in bank_of(course)}


def _root_of(archive: zipfile.ZipFile) -> str:
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
        raise AuthorError(f"A course may have {MOST_FILES:,} files and {MOST_BYTES // 10**6} MB.")
    outlines = [name for name in archive.namelist() if PurePosixPath(name).name == "course.toml"]
    if len(outlines) != 1:
        raise AuthorError(f"The zip file must hold one course.toml, and it has {len(outlines)}.")
    return outlines[0].removesuffix("course.toml")


def _image_fields(name: str, data: bytes) -> dict[str, object]:
    with blaming(f"images/{name}"):
        return {"media_type": media_type_of(data), "data": data}


def _tally(noun: str, before: Mapping[str, object], after: Mapping[str, object]) -> str:
    new = len(after) - len(before)
    changed = sum(after[name] != value for name, value in before.items())
    return f"{new} new {noun}{pluralize(new)}, {changed} changed."
