"""What staff are told on an assignment's page: what is released, and what is holding it up."""

from datetime import datetime
from typing import Any

from courseapp.assignments.models import Assignment, Release
from courseapp.assignments.progress import answers_waiting
from courseapp.assignments.timetable import RELEASES, Timetable
from courseapp.courses.models import Enrolment


def release_context(assignment: Assignment, staff: Enrolment, now: datetime) -> dict[str, Any]:
    timetable = Timetable(assignment.course_id)
    released = timetable.release(assignment, now)
    shown = (released.verdicts, released.scores, released.solutions)
    releases = [
        {
            "name": name,
            "label": label,
            "is_shown": is_shown,
            "is_manual": getattr(assignment, name) == Release.HELD,
            "is_let_go": name in assignment.released,
        }
        for (name, label), is_shown in zip(RELEASES.items(), shown, strict=True)
    ]
    return {
        "releases": releases,
        "held": [each["name"] for each in releases if each["is_manual"] and not each["is_let_go"]],
        "is_over": released.is_over,
        "last_closing": timetable.last_closing(assignment),
        "waiting": answers_waiting(assignment, Enrolment.objects.graded_by(staff)),
    }
