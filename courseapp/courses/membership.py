"""From a request to the enrolment that it acts under."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from courseapp.accounts.models import signed_in_user
from courseapp.courses.models import Enrolment, Section


def enrolment_in(request: HttpRequest, course_id: int) -> Enrolment:
    return get_object_or_404(Enrolment.objects.of(signed_in_user(request)), course_id=course_id)


def staff_in(request: HttpRequest, course_id: int) -> Enrolment:
    enrolment = enrolment_in(request, course_id)
    if not enrolment.is_staff:
        raise PermissionDenied
    return enrolment


def instructor_in(request: HttpRequest, course_id: int) -> Enrolment:
    enrolment = enrolment_in(request, course_id)
    if not enrolment.is_instructor:
        raise PermissionDenied
    return enrolment


def sections_of(staff: Enrolment) -> QuerySet[Section]:
    return staff.sections.all() if is_limited(staff) else staff.course.sections.all()


def is_limited(staff: Enrolment) -> bool:
    return not staff.is_instructor and staff.sections.exists()
