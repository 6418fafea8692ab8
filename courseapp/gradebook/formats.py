"""The gradebook as HTML rows and as CSV."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from html import escape
from io import StringIO

from defusedcsv import csv
from django.utils.safestring import SafeString

from courseapp.assignments.points import format_points
from courseapp.gradebook.table import Gradebook, Row

NO_ATTEMPT = '<span aria-label="No attempt" role="img">–</span>'
WAITING = '<span class="status waiting">Waiting</span>'


def html_rows(book: Gradebook) -> SafeString:
    """A template would take a second over the 20,000 cells of a large class."""
    return SafeString("".join(_html_row(book, row) for row in book.rows))


def csv_text(book: Gradebook) -> str:
    text = StringIO()
    text.write("\ufeff")  # without the mark, Excel misreads accented names
    csv.writer(text).writerows(_csv_rows(book))
    return text.getvalue()


def _html_row(book: Gradebook, row: Row) -> str:
    cells = []
    for column, score in zip(book.columns, row.scores, strict=True):
        shown = WAITING if book.waits(row, column) else _written(score) or NO_ATTEMPT
        cells.append(f'<td><a href="{row.enrolment_id}/{column.assignment.slug}/">{shown}</a></td>')
    name = f'<th scope="row">{escape(row.name)}</th>'
    return f"<tr>{name}{''.join(cells)}<td>{_written(row.total)}</td></tr>\n"


def _csv_rows(book: Gradebook) -> Iterator[list[str]]:
    titles = [f"{each.assignment.title} ({format_points(each.possible)})" for each in book.columns]
    total = f"Total ({format_points(book.possible)})"
    yield ["Last name", "First name", "Username", "Email", *titles, total]
    for row in book.rows:
        person = [row.last_name, row.first_name, row.username, row.email]
        cells = [
            "waiting" if book.waits(row, column) else _written(score)
            for column, score in zip(book.columns, row.scores, strict=True)
        ]
        yield [*person, *cells, "waiting" if "waiting" in cells else _written(row.total)]


@lru_cache(maxsize=4096)
def _written(points: Decimal | None) -> str:
    return "" if points is None else format_points(points)
