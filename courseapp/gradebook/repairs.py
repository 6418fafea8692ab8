"""Voiding a problem, or giving everyone its credit."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from courseapp.assignments.models import Assignment, Item, Score, Status
from courseapp.assignments.scores import rescore
from courseapp.courses.models import Enrolment
from courseapp.gradebook.models import Notice

_NEWS: dict[str, str] = {
    Status.NORMAL: "counts again as it was graded",
    Status.VOID: "no longer counts",
    Status.CREDITED: "now gives everyone its full credit",
}


@transaction.atomic
def set_status(instructor: Enrolment, item: Item, status: str, reason: str) -> None:
    """One transaction, so that no total is ever read with new points possible and old scores."""
    if not Item.objects.filter(pk=item.pk).exclude(status=status).update(status=status):
        return
    assignment = item.assignment
    subject = f"{assignment.title}, “{item.exercise.title}”"
    rescore(assignment)
    instructor.changes_made.create(
        assignment=assignment,
        subject=subject,
        before=Status(item.status).label,
        after=Status(status).label,
        reason=reason,
    )
    Notice.objects.bulk_create(
        Notice(student_id=each, assignment=assignment, text=f"{subject} {_NEWS[status]}: {reason}")
        for each in _dealt(item)
    )


def credit_newcomers() -> bool:
    """A sweep. Credit to everyone also reaches those who join the course afterwards."""
    scored = Score.objects.filter(enrolment=OuterRef("pk"), assignment=OuterRef(OuterRef("pk")))
    students = Enrolment.objects.students().filter(course=OuterRef("course"))
    credited = Assignment.objects.filter(items__status=Status.CREDITED, course__archived_at=None)
    if assignment := credited.filter(Exists(students.filter(~Exists(scored)))).first():
        rescore(assignment)
    return assignment is not None


def _dealt(item: Item) -> list[int]:
    students = item.assignment.course.enrolments.students()
    if item.pool is not None:
        students = students.filter(variants__item=item)
    return list(students.values_list("pk", flat=True))
