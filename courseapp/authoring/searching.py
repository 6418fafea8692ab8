"""Finding exercises in a course's bank."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import OuterRef, Subquery

from courseapp.courses.models import Course
from courseapp.library.models import Exercise, ExerciseVersion
from exercises.inference.declarations import look_up

OWN_DENSITY = "Own density"


@dataclass(frozen=True)
class Entry:
    exercise: Exercise
    version: int
    text: str

    @property
    def facets(self) -> dict[str, list[str]]:
        return {
            "topic": self.exercise.topics,
            "family": _families(self.text),
            "difficulty": [self.exercise.difficulty],
        }

    @property
    def tags(self) -> list[str]:
        families = _families(self.text)
        return families + [t for t in self.exercise.topics if t.capitalize() not in families]

    def matches(self, query: Mapping[str, object]) -> bool:
        """Every word of `q`, and each facet that is given."""
        text = f"{self.exercise.slug} {self.text}".casefold()
        return all(word in text for word in str(query.get("q", "")).casefold().split()) and all(
            query[name] in values for name, values in self.facets.items() if query.get(name)
        )


def bank_of(course: Course) -> list[Entry]:
    newest = ExerciseVersion.objects.filter(exercise=OuterRef("exercise")).order_by("-number")
    versions = ExerciseVersion.objects.filter(
        exercise__course=course, number=Subquery(newest.values("number")[:1])
    )
    ordered = versions.select_related("exercise").order_by("exercise__title")
    return [Entry(each.exercise, each.number, each.text) for each in ordered]


def choices_among(bank: list[Entry], facet: str) -> list[str]:
    return sorted({value for entry in bank for value in entry.facets[facet]}, key=str.casefold)


@lru_cache(maxsize=2048)
def _families(text: str) -> list[str]:
    """From the file alone: building every model would take seconds."""
    file = tomllib.loads(text)
    models = [file.get("model", {}), *file.get("case", [])]
    named = [model["distribution"].split("(")[0] for model in models if "distribution" in model]
    own = [OWN_DENSITY for model in models if "density" in model]
    return sorted({*(look_up(name).name for name in named), *own})
