"""Which known mistakes were made, by how many students, in each section."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F
from django.utils.html import format_html

from courseapp.courses.models import Enrolment, Section
from courseapp.insights.answers import IS_ATTEMPT, Answers, share, wrong
from courseapp.insights.outline import unfilled
from exercises import Exercise
from exercises.parts.mistakes import FEEDBACK

# Each completes "31% …".
USUAL = {
    "n-1": "divided by n − 1",
    "variance-for-sd": "gave the variance for the standard deviation",
    "sd-for-variance": "gave the standard deviation for the variance",
    "mean-for-rate": "gave the mean for the rate",
    "reciprocal": "had it upside down",
    "sign": "lost a sign",
    "sample-mean": "gave the sample mean",
    "failures": "estimated the chance of a 0",
    "counts-from-zero": "counted from 0",
    "wrong-end": "took the wrong end of the sample",
    "moment-estimator": "gave the moment estimator",
    "bias-corrected": "corrected for bias",
    "log-of-mean": "took the log of the mean",
    "no-indicator": "left out the indicator",
    "no-infinite-case": "left out the infinite case",
    "one-normalizer": "counted the normalizing factor once",
    "dropped-factor": "dropped a factor with the parameter in it",
    "added-densities": "added the densities",
    "no-log": "did not take the log",
    "log-taken": "gave the log-likelihood",
    "per-observation": "averaged over the observations",
    "whole-sample": "answered for the whole sample",
    "reversed-kl": "reversed the divergence",
    "log-base-10": "took logs to base 10",
}


class Tally(NamedTuple):
    students: int
    among: int  # those who tried the part

    @property
    def percent(self) -> float:
        return share(self.students, self.among)


@dataclass(frozen=True)
class Cohort:
    """Those who tried a part, in all and by section."""

    everyone: set[int]
    sections: dict[str, set[int]]

    def tally(self, students: set[int]) -> Tally:
        return Tally(len(students), len(self.everyone))

    def by_section(self, students: set[int]) -> list[Tally]:
        return [Tally(len(students & each), len(each)) for each in self.sections.values()]


@dataclass(frozen=True)
class KnownMistake:
    label: str
    feedback: str
    tally: Tally
    by_section: list[Tally]


def cohort_of(answers: Answers, sections: Iterable[Section]) -> Cohort:
    tried = set(answers.filter(IS_ATTEMPT).values_list("variant__enrolment", flat=True))
    names = {section.pk: section.name for section in sections}
    members: dict[str, set[int]] = {name: set() for name in names.values()}
    seats = Enrolment.sections.through.objects.filter(section__in=names)
    for section, student in seats.values_list("section", "enrolment"):
        members[names[section]].add(student)
    return Cohort(tried, {name: students & tried for name, students in members.items()})


def known_mistakes(
    answers: Answers, cohort: Cohort, exercise: Exercise, part: str
) -> list[KnownMistake]:
    """A student counts once for each mistake that they made in any attempt."""
    makers = defaultdict(set)
    made = wrong(answers).exclude(grade__mistake="")
    for name, student in made.values_list("grade__mistake", "variant__enrolment"):
        makers[name].add(student)
    feedback = FEEDBACK | authors_feedback(exercise, part)
    return [
        KnownMistake(label(name), feedback.get(name, ""), cohort.tally(s), cohort.by_section(s))
        for name, s in sorted(makers.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    ]


def commonest_mistakes(answers: Answers) -> dict[tuple[int, str], tuple[str, int]]:
    """By item and part: its label, and how many students made it."""
    places = wrong(answers).exclude(grade__mistake="").values_list("variant__item", "part")
    rows = places.annotate(name=F("grade__mistake"), students=Count("variant", distinct=True))
    rarest_first = rows.order_by("students", "-name")
    return {(item, part): (label(name), students) for item, part, name, students in rarest_first}


def authors_feedback(exercise: Exercise, part: str) -> dict[str, str]:
    """By name. A number also recognizes the mistakes of other parts, but its own come first."""
    specs = sorted(exercise.part_specs, key=lambda spec: spec.part_id == part)
    listed = (mistake for spec in specs for mistake in getattr(spec, "mistakes", ()))
    return {mistake.name or mistake.answer: unfilled(mistake.feedback) for mistake in listed}


def label(name: str) -> str:
    """A mistake that its author did not name goes by its formula."""
    if re.search(r"[*/^=]|\w\(", name):
        return format_html("answered <code>{}</code>", name)
    return USUAL.get(name, name)
