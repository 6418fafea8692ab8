from django.db.models import Q

from courseapp.assignments.models import Status
from courseapp.assignments.scores import rescore
from courseapp.courses.models import Course


def rescore_for_roster(course: Course) -> None:
    """A change of section can bring an extension, and a newcomer is owed credit given to all."""
    affected = Q(extensions__section__isnull=False) | Q(items__status=Status.CREDITED)
    for assignment in course.assignments.filter(affected).distinct():
        rescore(assignment)
