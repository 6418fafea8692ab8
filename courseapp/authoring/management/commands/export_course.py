from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from courseapp.authoring.management.course_command import CourseCommand
from courseapp.authoring.transfer import content_of
from exercises.course import course_files


class Command(CourseCommand):
    help = "Write a course's lectures, exercises, images and assignments to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace files that differ")

    def handle(self, *args: Any, **options: Any) -> None:
        files = course_files(content_of(self.course(options["course"])))
        try:
            _write(
                {options["folder"] / name: data for name, data in files.items()},
                options["overwrite"],
            )
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {len(files)} files to {options['folder']}.")


def _write(files: dict[Path, bytes], may_overwrite: bool) -> None:
    differing = [
        path for path, data in files.items() if path.exists() and path.read_bytes() != data
    ]
    if differing and not may_overwrite:
        listed = "".join(f"\n  {path}" for path in differing)
        raise CommandError(f"Nothing was written. Add --overwrite to replace these:{listed}")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
