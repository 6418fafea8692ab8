"""Who is sitting an exam, as staff see it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max

from courseapp.assignments.models import Assignment, Variant
from courseapp.assignments.timetable import Timetable
from courseapp.courses.models import Enrolment

STATES = ("Sitting", "Handed in", "Not started")


@dataclass(frozen=True)
class Seat:
    student: Enrolment
    state: str
    started: str = ""
    last_save: str = ""
    ends: str = ""


def seats(exam: Assignment, staff: Enrolment, now: datetime) -> list[Seat]:
    """Times are written here, since a template takes long over a thousand rows."""
    timetable, zone = Timetable(exam.course_id), staff.course.zone
    sittings = {each.enrolment_id: each for each in exam.sittings.all()}
    papers = Variant.objects.filter(item__assignment=exam).values_list("enrolment")
    saves = dict(papers.annotate(Max("saved_at")))

    def clock(moment: datetime | None) -> str:
        if moment is None:
            return "Nothing yet"
        local = moment.astimezone(zone)
        is_today = local.date() == now.astimezone(zone).date()
        return f"{local:%H:%M:%S}" if is_today else f"{local.day} {local:%b, %H:%M}"

    def seat(student: Enrolment) -> Seat:
        if not (sitting := sittings.get(student.pk)):
            return Seat(student, "Not started")
        ends = sitting.ended_at or timetable.deadline(exam, sitting)
        state = "Sitting" if ends >= now and not sitting.ended_at else "Handed in"
        return Seat(student, state, *map(clock, (sitting.started_at, saves.get(student.pk), ends)))

    students = Enrolment.objects.graded_by(staff).order_by("last_name", "first_name", "pk")
    return sorted(map(seat, students), key=lambda each: STATES.index(each.state))
