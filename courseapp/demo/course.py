"""The demo course: the bundled content, in the middle of a term, with a class at work."""

import random
from datetime import datetime, timedelta
from decimal import Decimal

from django.contrib.auth.hashers import make_password
from django.db import transaction

from courseapp.accounts.models import User
from courseapp.assignments.dates import days_later
from courseapp.assignments.importing import import_content
from courseapp.assignments.models import Assignment, Kind
from courseapp.courses.models import Course, Enrolment, Role
from courseapp.demo.classmates import NAMES, simulate
from courseapp.demo.exam import add_exam, simulate_exam
from courseapp.demo.scheme import add_scheme
from exercises.course import CourseContent, load_course

FEATURED = "mle-homework"
SECTIONS = ("Tuesday", "Thursday")
ACCOUNTS = {"student": Role.STUDENT, "ta": Role.ASSISTANT, "instructor": Role.INSTRUCTOR}


@transaction.atomic
def create_demo(now: datetime) -> None:
    course = _course_in_progress(load_course(), now)
    featured = course.assignments.get(slug=FEATURED)
    past = _close_earliest_homework(course, now)
    for username, role in ACCOUNTS.items():
        _enrol(course, username, "Demo", role.label, role)
    chance = random.Random(0)
    simulate(course.enrolments.get(user__username="student"), past, now, chance, skill=0.7)
    classmates = [_enrol(course, first.lower(), first, last, Role.STUDENT) for first, last in NAMES]
    for number, classmate in enumerate(classmates, 1):
        skill = chance.uniform(0.35, 0.95)
        if number % 12:  # a few missed it
            simulate(classmate, past, now, chance, skill)
        if number % 3:  # a third have yet to start
            simulate(classmate, featured, now, chance, skill, progress=chance.uniform(0.2, 1.2))
    _divide_into_sections(course)
    _make_exceptions(featured, *classmates[:2])
    simulate_exam(add_exam(course, now), classmates[:12], now)
    add_scheme(course, chance)


def set_password(password: str) -> None:
    """An unchanged password is left alone, so that a restart signs nobody out."""
    for user in User.objects.filter(username__in=ACCOUNTS):
        if not user.check_password(password):
            user.set_password(password)
            user.save()


def _course_in_progress(content: CourseContent, now: datetime) -> Course:
    """The featured homework is due in about a week, and everything is open to be tried."""
    course = Course.objects.create(title=content.title)
    week = next(plan.week or 1 for plan in content.assignments if plan.slug == FEATURED)
    import_content(course, content, now.date() - timedelta(weeks=week - 1))
    course.assignments.update(opens_at=now - timedelta(weeks=2))
    return course


def _close_earliest_homework(course: Course, now: datetime) -> Assignment:
    others = course.assignments.filter(kind=Kind.HOMEWORK).exclude(slug=FEATURED)
    past = others.earliest("due_at", "pk")
    past.due_at = now.replace(hour=23, minute=59, second=59) - timedelta(days=1)
    past.save()
    return past


def _divide_into_sections(course: Course) -> None:
    students = list(course.enrolments.students().order_by("pk"))
    for index, name in enumerate(SECTIONS):
        course.sections.create(name=name).enrolments.set(students[index :: len(SECTIONS)])


def _make_exceptions(homework: Assignment, extended: Enrolment, accommodated: Enrolment) -> None:
    zone = homework.course.zone
    homework.closes_at, homework.late_penalty = days_later(homework.due_at, 2, zone), 20
    homework.save()
    homework.extensions.create(enrolment=extended, due_at=days_later(homework.due_at, 3, zone))
    accommodated.time_factor = Decimal("1.5")
    accommodated.save()


def _enrol(course: Course, username: str, first: str, last: str, role: Role) -> Enrolment:
    person = {"first_name": first, "last_name": last, "email": f"{username}@example.org"}
    powers = dict.fromkeys(["is_teacher", "is_superuser"], role == Role.INSTRUCTOR)
    user = User.objects.create(username=username, password=make_password(None), **powers, **person)
    student_id = f"{4200 + user.pk:06}" if role == Role.STUDENT else ""
    return course.enrolments.create(
        user=user, role=role, login=username, student_id=student_id, **person
    )
