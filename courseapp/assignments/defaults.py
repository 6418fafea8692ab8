"""What each kind of assignment starts with. None of it shows anything before its time."""

from datetime import datetime, time, timedelta

from courseapp.assignments.models import Assignment, Kind, Release
from courseapp.courses.models import Course

END_OF_DAY = time(23, 59, 59)


def new_assignment(course: Course, kind: Kind, now: datetime) -> Assignment:
    """Unsaved and unpublished."""
    local = now.astimezone(course.zone)
    next_week = local.date() + timedelta(weeks=1)
    assignment = Assignment(course=course, kind=kind, is_published=False)
    assignment.opens_at = local.replace(second=0, microsecond=0)
    assignment.due_at = datetime.combine(next_week, END_OF_DAY, course.zone)
    if kind == Kind.QUIZ:
        assignment.attempts, assignment.time_limit = 2, 30
    if kind == Kind.EXAM:
        assignment.opens_at = datetime.combine(next_week, time(9), course.zone)
        assignment.due_at = datetime.combine(next_week, time(11), course.zone)
        assignment.attempts, assignment.time_limit = 1, 90
        # Held, because someone who was ill may ask to sit it after it has closed.
        assignment.verdicts = assignment.scores_shown = assignment.solutions = Release.HELD
    return assignment
