from argparse import ArgumentParser

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from courseapp.courses.models import Course


class CourseCommand(BaseCommand):
    """A command whose first argument is a course."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course", type=int, help="the number after /courses/ in its address")

    def course(self, number: int) -> Course:
        try:
            return Course.objects.get(pk=number)
        except OperationalError as error:
            raise CommandError("There is no database here. Set THETAHAT_DATA_DIR.") from error
        except Course.DoesNotExist:
            known = "; ".join(f"{each.pk}, {each}" for each in Course.objects.all()) or "none"
            raise CommandError(f"There is no course {number}. The courses are: {known}.") from None
