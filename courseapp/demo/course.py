"""The demo course: the bundled content, in the middle of a term, with a class at work."""

import random
from datetime import datetime, timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction

from courseapp.accounts.models import User
from courseapp.assignments.importing import import_content
from courseapp.assignments.models import Assignment, Kind
from courseapp.courses.models import Course, Enrolment, Role
from courseapp.demo.classmates import NAMES, simulate
from exercises.course import CourseContent, load_course

FEATURED = "mle-homework"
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
    for number, (first, last) in enumerate(NAMES, 1):
        classmate = _enrol(course, first.lower(), first, last, Role.STUDENT)
        skill = chance.uniform(0.35, 0.95)
        if number % 12:  # a few missed it
            simulate(classmate, past, now, chance, skill)
        if number % 3:  # a third have yet to start
            simulate(classmate, featured, now, chance, skill, progress=chance.uniform(0.2, 1.2))


def set_password(password: str) -> None:
    """An unchanged password is left alone, so that a restart signs nobody out."""
    for user in User.objects.filter(username__in=ACCOUNTS):
        if not user.check_password(password):
            user.set_password(password)
            user.save()


def _course_in_progress(content: CourseContent, now: datetime) -> Course:
    """The featured homework is due in about a week, and everything is open to be tried."""
    course = Course.objects.create(title=content.title)
    week = next(plan.week for plan in content.assignments if plan.slug == FEATURED)
    import_content(course, content, now.date() - timedelta(weeks=week - 1))
    course.assignments.update(opens_at=now - timedelta(weeks=2))
    return course


def _close_earliest_homework(course: Course, now: datetime) -> Assignment:
    others = course.assignments.filter(kind=Kind.HOMEWORK).exclude(slug=FEATURED)
    past = others.earliest("due_at", "pk")
    past.due_at = now.replace(hour=23, minute=59, second=59) - timedelta(days=1)
    past.save()
    return past


def _enrol(course: Course, username: str, first: str, last: str, role: Role) -> Enrolment:
    user = User.objects.create(
        username=username,
        first_name=first,
        last_name=last,
        email=f"{username}@example.org",
        password=make_password(None),
    )
    return course.enrolments.create(user=user, role=role)
