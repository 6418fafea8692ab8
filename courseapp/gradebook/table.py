"""The table of students by assignments, for the page and for the download."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from courseapp.assignments.models import Assignment, Grade, Score, Variant, Verdict
from courseapp.assignments.progress import assignments_with_points
from courseapp.courses.models import Enrolment


@dataclass(frozen=True)
class Column:
    assignment: Assignment
    possible: Decimal
    mean: Decimal | None  # among those who have tried it


@dataclass(frozen=True)
class Row:
    enrolment_id: int
    last_name: str
    first_name: str
    username: str
    email: str
    scores: list[Decimal | None]  # one for each column; None before the first attempt

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.last_name, self.first_name))) or self.username

    @property
    def total(self) -> Decimal:
        return sum(filter(None, self.scores), Decimal(0))


@dataclass(frozen=True)
class Gradebook:
    columns: list[Column]
    rows: list[Row]
    waiting: set[tuple[int, int]]  # enrolments and assignments with an answer not yet graded

    @property
    def possible(self) -> Decimal:
        return sum((column.possible for column in self.columns), Decimal(0))

    def waits(self, row: Row, column: Column) -> bool:
        """Such a score may yet rise, so it is not shown or exported as if it were final."""
        return bool(self.waiting) and (row.enrolment_id, column.assignment.pk) in self.waiting


def gradebook_for(staff: Enrolment) -> Gradebook:
    assignments = assignments_with_points(staff.course)
    rows = _rows(staff, [assignment.pk for assignment, _ in assignments])
    columns = [
        Column(assignment, possible, _mean([row.scores[index] for row in rows]))
        for index, (assignment, possible) in enumerate(assignments)
    ]
    return Gradebook(columns, rows, _waiting(staff))


def _rows(staff: Enrolment, assignment_ids: list[int]) -> list[Row]:
    students = Enrolment.objects.graded_by(staff)
    scores: defaultdict[int, dict[int, Decimal]] = defaultdict(dict)
    stored = Score.objects.filter(enrolment__in=students)
    for student, assignment, points in stored.values_list("enrolment", "assignment", "points"):
        scores[student][assignment] = points
    people = students.values_list(
        "pk", "user__last_name", "user__first_name", "user__username", "user__email"
    )
    rows = [Row(*person, list(map(scores[person[0]].get, assignment_ids))) for person in people]
    return sorted(rows, key=lambda row: (row.name.casefold(), row.username))


def _mean(scores: list[Decimal | None]) -> Decimal | None:
    given = [score for score in scores if score is not None]
    return sum(given, Decimal(0)) / len(given) if given else None


def _waiting(staff: Enrolment) -> set[tuple[int, int]]:
    waiting = Grade.objects.filter(verdict=Verdict.WAITING).values("submission__variant")
    variants = Variant.objects.filter(
        pk__in=waiting, enrolment__in=Enrolment.objects.graded_by(staff), item__isnull=False
    )
    return set(variants.values_list("enrolment", "item__assignment"))
