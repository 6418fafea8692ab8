"""Any saved or pasted table, as rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

Table = list[list[str]]

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
MAX_CELLS = 2_000_000

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DELIMITERS = "\t;,|"  # a tie goes to the one that is rarest inside a cell
INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
FILLED_CELL = re.compile(rb"""\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")
ADDRESS = r"[^\s<>@,;|\"]{1,64}@[^\s<>@,;|\"]{1,254}"
ADDRESSEE = re.compile(
    rf"(?:([^<>@;\t\r\n]{{0,300}})<({ADDRESS})>|([^<>@,;|\t\r\n]{{0,300}} )?({ADDRESS}))[\s,;]*"
)
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
SAVE_AGAIN = "Save it as .xlsx or as CSV UTF-8, with no password."
NOT_A_TABLE = f"This is not a table that can be read. {SAVE_AGAIN}"


class TableError(Exception):
    """What is wrong with a table, in words for the person who gave it."""


def read_table(data: bytes) -> Table:
    """Rows of one width. Empty ones are kept, so that a row's number is the spreadsheet's."""
    if len(data) > MAX_BYTES:
        raise TableError(f"The file is larger than {MAX_BYTES // 1_000_000} MB.")
    rows = _workbook_rows(data) if data.startswith((ZIP, OLD_EXCEL)) else _text_rows(data)
    table = [_trimmed([_text_of(cell) for cell in row]) for row in rows]
    while table and not table[-1]:
        table.pop()
    if not table:
        raise TableError("The table is empty.")
    width = max(map(len, table))
    _require_size(len(table), width)
    return [row + [""] * (width - len(row)) for row in table]


def _require_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TableError(
            f"The table is too large: the limits are {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells."
        )


def _text_of(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    text = str(cell)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    if text.startswith('="') and text.endswith('"'):  # how exports keep an ID's zeros from Excel
        text = text[2:-1]
    return " ".join(text.split())


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def _workbook_rows(data: bytes) -> Iterable[Sequence[object]]:
    """The first visible sheet that has more than a title on it."""
    try:
        if data.startswith(ZIP):
            _require_modest_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = (
            each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        )
        sheets = [
            book.get_sheet_by_name(each.name, load_merged_cells=False)
            for each in islice(visible, 5)
        ]
    except DAMAGE as error:
        raise TableError(NOT_A_TABLE) from error
    sheet = max(sheets, key=lambda each: (each.height > 1, each.width > 1), default=None)
    if sheet is None or sheet.end is None:
        return []
    _require_size(sheet.end[0] + 1, sheet.end[1] + 1)
    return sheet.to_python(skip_empty_area=False)


def _require_modest_archive(data: bytes) -> None:
    """Calamine allots memory for a sheet's whole rectangle, however few cells are filled."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TableError(f"The workbook unpacks to over {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        if "xl/workbook.bin" in archive.namelist():
            raise TableError(NOT_A_TABLE)
        for member in archive.infolist():
            if cells := FILLED_CELL.findall(archive.read(member)):
                columns = map(_column_number, {letters for letters, _ in cells})
                _require_size(max(int(row) for _, row in cells), max(columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _text_rows(data: bytes) -> Iterable[Sequence[str]]:
    # In this order, after any byte-order mark. Guessing by language garbles short lists of names.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = (decoded.unicode_markup or "").rstrip(" \t\r\n,;\0")
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise TableError(f"The file holds bytes that are not text. {SAVE_AGAIN}")
    rows = _addressees(text) or _split(text, _delimiter(text))
    _require_size(len(rows), max(map(len, rows), default=0))
    return rows


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return islice(reader, MAX_ROWS + 1)


def _split(text: str, delimiter: str) -> Table:
    """Strict once a cell spans lines, since an unclosed quotation mark swallows whole rows."""
    rows: Table = []
    try:
        lines = map("".join, _reader(text, delimiter))
        strict = any("\n" in line or "\r" in line for line in lines)
        rows.extend(_reader(text, delimiter, strict=strict))
    except csv.Error as error:
        raise TableError(f"From row {len(rows) + 1} on, a quotation mark is not closed.") from error
    return rows


def _delimiter(text: str) -> str:
    """The one that cuts the most rows to one width. A title above the table misleads Sniffer."""

    def agreeing_rows(delimiter: str) -> int:
        rows = islice(_reader(text[:100_000], delimiter), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return widths.total() + max(widths.values(), default=0)

    return max(DELIMITERS, key=agreeing_rows)


def _addressees(text: str) -> Table:
    """A list as a mail program writes it, `Ada Median <ada@example.org>; ...`, or else nothing."""
    rows: Table = []
    position = len(text) - len(text.lstrip())
    while position < len(text) and len(rows) <= MAX_ROWS:
        if not (found := ADDRESSEE.match(text, position)):
            return []
        rows.append([found[2] or found[4], (found[1] or found[3] or "").strip(" ,\"'")])
        position = found.end()
    return rows
