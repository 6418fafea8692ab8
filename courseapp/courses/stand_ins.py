"""Viewing as a student: staff act through a test student, whom every page treats as a real one."""

import secrets

from django.db import transaction
from django.http import HttpRequest

from courseapp.accounts.models import User
from courseapp.courses.models import Enrolment, Role

SESSION_KEY = "stand_in"
NAME = {"first_name": "Test", "last_name": "Student"}


@transaction.atomic
def start_viewing(request: HttpRequest, staff: Enrolment, *, afresh: bool) -> None:
    if afresh:
        staff.stand_ins.update(is_dropped=True)
    stand_in = staff.stand_ins.filter(is_dropped=False).first() or _new_stand_in(staff)
    request.session[SESSION_KEY] = stand_in.pk


def stop_viewing(request: HttpRequest) -> None:
    request.session.pop(SESSION_KEY, None)


def current_stand_in(request: HttpRequest) -> Enrolment | None:
    if SESSION_KEY not in request.session or not isinstance(request.user, User):
        return None
    as_staff = Enrolment.objects.of(request.user).exclude(role=Role.STUDENT)
    own = Enrolment.objects.filter(stands_in_for__in=as_staff, is_dropped=False)
    return own.select_related("user").filter(pk=request.session[SESSION_KEY]).first()


def _new_stand_in(staff: Enrolment) -> Enrolment:
    """Its account has no password and no address, so nobody can sign in to it."""
    user = User.objects.create_user(secrets.token_hex(16), **NAME)
    return staff.stand_ins.create(course_id=staff.course_id, user=user, **NAME)
