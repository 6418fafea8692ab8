"""An assignment's items, each with what one person has done on it."""

from decimal import Decimal
from typing import NamedTuple

from django.db import connection

from courseapp.assignments.dealing import Card

# Plain SQL: every problem page and every graded answer runs it, and the ORM is slow to build it.
LINES = """SELECT
        item.id, item.position, item.points, item.pool, item.pick, item.status,
        exercise.title, mine.id, mine.credit, mine.saved_at IS NOT NULL
    FROM assignments_item AS item
    JOIN library_exercise AS exercise ON exercise.id = item.exercise_id
    LEFT JOIN assignments_variant AS mine ON mine.item_id = item.id AND mine.enrolment_id = %s
    WHERE item.assignment_id = %s
    ORDER BY item.position
"""


class Line(NamedTuple):
    card: Card
    title: str
    variant_id: int | None  # None until it is drawn
    credit: Decimal | None  # None before the first attempt
    is_begun: bool  # something has been saved or sent


def lines_of(assignment_id: int, enrolment_id: int) -> list[Line]:
    """The whole of every pool. SQLite gives decimals back as floats, hence `str`."""
    with connection.cursor() as cursor:
        cursor.execute(LINES, [enrolment_id, assignment_id])
        rows = cursor.fetchall()
    return [
        Line(
            Card(pk, position, Decimal(str(points)), pool, pick, status),
            title,
            variant_id,
            None if credit is None else Decimal(str(credit)),
            bool(is_begun),
        )
        for pk, position, points, pool, pick, status, title, variant_id, credit, is_begun in rows
    ]


def credits_in(lines: list[Line]) -> dict[int, Decimal | None]:
    return {line.card.id: line.credit for line in lines if line.variant_id}
