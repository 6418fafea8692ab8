"""What a student is told of regrades and replies."""

from datetime import datetime

from courseapp.assignments.access import Access, access_to
from courseapp.assignments.timetable import Timetable
from courseapp.courses.models import Enrolment
from courseapp.gradebook.models import Notice


def shown_notices(student: Enrolment, now: datetime, **which: bool) -> list[Notice]:
    """A notice names a problem and hints at a mark, so it waits until both may be seen."""
    notices = list(student.notices.filter(**which).select_related("assignment"))
    timetable = Timetable(student.course_id)
    shown = {
        assignment
        for assignment in {notice.assignment for notice in notices}
        if _may_hear(access_to(assignment, student, now, timetable))
    }
    return [notice for notice in notices if notice.assignment in shown]


def _may_hear(access: Access) -> bool:
    """A blind exam's score comes out only when everyone has finished, even with no verdicts."""
    return (access.can_read and access.shows_verdicts) or (access.is_blind and access.shows_score)
