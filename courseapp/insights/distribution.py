"""The distribution of an assignment's scores."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from courseapp.assignments.dealing import cards_of, points_possible
from courseapp.assignments.models import Assignment, Score
from courseapp.insights.answers import Students, share

BINS = 10


class Bin(NamedTuple):
    low: int  # in per cent. A score on an edge is in the higher bin; the last has no upper end.
    high: int
    students: int
    height: float  # in per cent of the tallest


@dataclass(frozen=True)
class Distribution:
    count: int
    mean: float
    sd: float | None
    quartiles: list[float]
    bins: list[Bin]


def given_scores(students: Students) -> QuerySet[Score]:
    scores = Score.objects.filter(enrolment__in=students, is_excused=False)
    return scores.exclude(earned=None, override=None)


def distribution_of(assignment: Assignment, students: Students) -> Distribution | None:
    possible = points_possible(cards_of(assignment.items.all()))
    points = given_scores(students).filter(assignment=assignment).values_list("points", flat=True)
    if not (possible and points):
        return None
    percents = [100 * each / possible for each in points]
    values = np.array(percents, dtype=float)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    quartiles = np.percentile(values, [25, 50, 75]).tolist()
    return Distribution(len(values), float(values.mean()), sd, quartiles, _bins(percents))


def _bins(percents: list[Decimal]) -> list[Bin]:
    width = 100 // BINS
    counts = Counter(min(max(int(each // width), 0), BINS - 1) for each in percents)
    tallest = max(counts.values())
    return [
        Bin(n * width, (n + 1) * width, counts[n], share(counts[n], tallest)) for n in range(BINS)
    ]
