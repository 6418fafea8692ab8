from typing import TypeVar

from courseapp.courses.models import Course
from courseapp.library.models import Exercise, ExerciseVersion, Lecture

Row = TypeVar("Row", Exercise, Lecture)


def copy_library(source: Course, target: Course) -> None:
    """Every lecture, and each exercise at its latest version."""
    target.lectures.bulk_create(_moved(each, target) for each in source.lectures.all())
    versions = ExerciseVersion.objects.filter(exercise__course=source).order_by("number")
    texts = dict(versions.values_list("exercise__slug", "text"))
    bank = target.exercises.bulk_create(_moved(each, target) for each in source.exercises.all())
    ExerciseVersion.objects.bulk_create(
        ExerciseVersion(exercise=each, number=1, text=texts[each.slug]) for each in bank
    )


def _moved(row: Row, target: Course) -> Row:
    row.pk, row.course = None, target
    return row
