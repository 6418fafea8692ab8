"""How each part went: success, attempts and discrimination."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import Count, Min

from courseapp.assignments.models import Assignment, Item, Status, Submission
from courseapp.insights.answers import IS_ATTEMPT, IS_RIGHT, Answers, Students, share
from courseapp.insights.mistakes import commonest_mistakes
from courseapp.insights.outline import latest, parts_of, unfilled

FEWEST_STUDENTS = 20
WEAK = 0.1


class Record(NamedTuple):
    """One student's attempts at one part."""

    student: int
    item: int
    part: str
    attempts: int
    is_right_at_once: bool
    is_right: bool


@dataclass(frozen=True)
class PartSummary:
    id: str
    title: str
    students: int
    at_once: float  # per cent
    in_the_end: float
    attempts: float
    discrimination: float | None
    note: str
    mistake: str  # the commonest known one
    mistaken: float  # per cent


def records_in(answers: Answers) -> list[Record]:
    rows = (
        answers.filter(IS_ATTEMPT)
        .values_list("variant__enrolment", "variant__item", "part")
        .annotate(attempts=Count("pk"), first=Min("pk"), right=Min("pk", filter=IS_RIGHT))
    )
    return [
        Record(student, item, part, attempts, first == right, right is not None)
        for student, item, part, attempts, first, right in rows
    ]


def analyse(assignment: Assignment, students: Students) -> dict[Item, list[PartSummary]]:
    items = list(assignment.items.select_related("exercise"))
    answers = Submission.objects.filter(variant__item__in=items, variant__enrolment__in=students)
    records, commonest = records_in(answers), commonest_mistakes(answers)
    by_part: dict[int, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        by_part[record.item][record.part].append(record)
    rest = _Rest(records, {item.pk for item in items if item.status == Status.VOID})
    return {
        item: [
            _summary(id, title, by_part[item.pk][id], rest, commonest.get((item.pk, id), ("", 0)))
            for id, title in _titles(item, by_part[item.pk]).items()
        ]
        for item in items
    }


class _Rest:
    """Each student's success at first try on the other parts that they tried.

    A share and not a total, so that pools and unfinished work compare fairly.
    """

    def __init__(self, records: list[Record], void: set[int]) -> None:
        live = [record for record in records if record.item not in void]
        self.void = void
        self.tried = Counter(record.student for record in live)
        self.right = Counter(record.student for record in live if record.is_right_at_once)

    def beside(self, records: list[Record]) -> list[tuple[bool, float]]:
        own = bool(records) and records[0].item not in self.void
        return [
            (r.is_right_at_once, (self.right[r.student] - own * r.is_right_at_once) / others)
            for r in records
            if (others := self.tried[r.student] - own)
        ]


def _titles(item: Item, answered: Iterable[str]) -> dict[str, str]:
    """A part that only an earlier version had comes last, under its id."""
    titles = {id: unfilled(part.title) for id, part in parts_of(latest(item.exercise)).items()}
    return titles | {id: id for id in answered if id not in titles}


def _summary(
    id: str, title: str, records: list[Record], rest: _Rest, mistake: tuple[str, int]
) -> PartSummary:
    count = len(records)
    return PartSummary(
        id,
        title,
        count,
        share(sum(record.is_right_at_once for record in records), count),
        share(sum(record.is_right for record in records), count),
        sum(record.attempts for record in records) / max(count, 1),
        *_discrimination(rest.beside(records), count),
        mistake[0],
        share(mistake[1], count),
    )


def _discrimination(pairs: list[tuple[bool, float]], students: int) -> tuple[float | None, str]:
    if students < FEWEST_STUDENTS:
        return None, "Too few students to say"
    if len(pairs) < FEWEST_STUDENTS:
        return None, "Too few tried another part"
    columns = np.array(pairs).T
    if not np.ptp(columns, axis=1).all():
        return None, "Everyone did alike"
    correlation = float(np.corrcoef(columns)[0, 1])
    return correlation, "Weak" if correlation < WEAK else ""
