"""Which submissions count as what. Staff's credit outranks the verdict, as in `Grade.outcome`."""

from django.db.models import Q, QuerySet

from courseapp.assignments.attempts import GRADED
from courseapp.assignments.models import Item, Submission, Verdict
from courseapp.courses.models import Enrolment

Students = QuerySet[Enrolment]
Answers = QuerySet[Submission]

_MARKED = Q(grade__staff_credit__isnull=False)
_USED = Q(grade__verdict__in=[each for each in Verdict if each != Verdict.UNUSED])
IS_ATTEMPT = Q(grade__verdict__in=GRADED) | (_MARKED & _USED)
IS_RIGHT = Q(grade__verdict=Verdict.CORRECT, grade__staff_credit=None) | Q(grade__staff_credit=1)


def answers_to(item: Item, part: str, students: Students) -> Answers:
    return Submission.objects.filter(variant__item=item, part=part, variant__enrolment__in=students)


def wrong(answers: Answers) -> Answers:
    not_overruled = Q(grade__staff_credit=None) | Q(grade__staff_credit__lt=1)
    return answers.filter(not_overruled, grade__verdict__in=[Verdict.INCORRECT, Verdict.PARTIAL])


def unexplained(answers: Answers) -> Answers:
    return wrong(answers).filter(grade__mistake="")


def share(count: float, among: float) -> float:
    """In per cent."""
    return 100 * count / among if among else 0
