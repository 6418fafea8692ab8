"""The `thetahat` command: Django's management commands, with the product's settings."""

import os
import sys

from django.core.management import execute_from_command_line

from courseapp.demo import folder


def main() -> None:
    if sys.argv[1:2] == ["demo"]:
        folder.enter(sys.argv[2:])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")
    execute_from_command_line()
