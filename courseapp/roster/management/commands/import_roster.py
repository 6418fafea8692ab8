import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from courseapp.roster.columns import guess_layout
from courseapp.roster.listing import Listing, Person, read_listing
from courseapp.roster.tables import MAX_BYTES, TableError, read_table

SHOWN_AS = {"login": "username"}
FIELDS = ("first_name", "last_name", "login", "student_id", "email", "section", "lms_id")


class Command(BaseCommand):
    help = "Print the students that a roster file lists, as JSON. It needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--preview", action="store_true", help="print what was read")

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["preview"]:
            raise CommandError("Add --preview to see what is read. Import on the People page.")
        listing = _read(options["file"])
        for remark in listing.skipped:
            self.stderr.write(f"Skipped row {remark.row}: {remark.text}", str)
        if listing.problems:
            raise CommandError("\n".join(map(str, listing.problems)))
        if not listing.rows:
            raise CommandError("The table lists no students.")
        entries = [_entry(row.person) for row in listing.rows]
        is_unicode = str(getattr(self.stdout, "encoding", "")).lower() == "utf-8"
        self.stdout.write(json.dumps(entries, indent=2, ensure_ascii=not is_unicode))


def _read(path: Path) -> Listing:
    try:
        with path.open("rb") as file:
            table = read_table(file.read(MAX_BYTES + 1))
        return read_listing(table, guess_layout(table))
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except TableError as error:
        raise CommandError(str(error)) from error


def _entry(person: Person) -> dict[str, str | None]:
    return {SHOWN_AS.get(name, name): getattr(person, name) or None for name in FIELDS}
