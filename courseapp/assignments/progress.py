"""Where a person stands: across a course's assignments, and across one assignment's problems."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.db.models import FilteredRelation, Q, Sum

from courseapp.assignments.access import Access, Phase, access_to
from courseapp.assignments.models import Assignment
from courseapp.assignments.points import points_earned
from courseapp.courses.models import Course, Enrolment


@dataclass(frozen=True)
class Standing:
    assignment: Assignment
    access: Access
    possible: Decimal
    earned: Decimal
    is_tried: bool


@dataclass(frozen=True)
class ProblemStanding:
    number: int
    title: str
    possible: Decimal
    credit: Decimal | None  # None before the first attempt

    @property
    def earned(self) -> Decimal:
        return points_earned(self.possible, self.credit)

    @property
    def is_tried(self) -> bool:
        return self.credit is not None

    @property
    def state(self) -> str:
        if not self.is_tried:
            return "untried"
        return "full" if self.credit == 1 else "tried"


def assignments_with_points(course: Course) -> list[tuple[Assignment, Decimal]]:
    totalled = course.assignments.annotate(possible=Sum("items__points", default=Decimal(0)))
    return [(each, each.possible) for each in totalled.order_by("due_at", "pk")]


def agenda(enrolment: Enrolment, now: datetime) -> dict[Phase, list[Standing]]:
    earned = dict(enrolment.scores.values_list("assignment_id", "points"))
    phases: dict[Phase, list[Standing]] = {}
    for assignment, possible in assignments_with_points(enrolment.course):
        access = access_to(assignment, enrolment, now)
        score = earned.get(assignment.pk)
        standing = Standing(assignment, access, possible, score or Decimal(0), score is not None)
        phases.setdefault(access.phase, []).append(standing)
    return phases


def standing_in(assignment: Assignment, enrolment: Enrolment, now: datetime) -> Standing:
    standings = (each for phase in agenda(enrolment, now).values() for each in phase)
    return next(each for each in standings if each.assignment == assignment)


def problem_standings(assignment: Assignment, enrolment: Enrolment) -> list[ProblemStanding]:
    mine = FilteredRelation("variants", condition=Q(variants__enrolment_id=enrolment.pk))
    items = assignment.items.annotate(mine=mine)
    rows = items.values_list("position", "exercise__title", "points", "mine__credit")
    return [ProblemStanding(*row) for row in rows]
