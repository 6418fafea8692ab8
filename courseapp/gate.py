"""What holds for every page of a course, whichever app it belongs to.

A route belongs to a course by its `course_id` or its `variant_id`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from courseapp.courses.stand_ins import current_stand_in

View = TypeVar("View", bound=Callable[..., HttpResponse])

# Plain SQL, since it precedes every answer, and building it in the ORM costs five times as much.
ARCHIVED = """
    SELECT 1 FROM courses_enrolment AS place
    JOIN courses_course AS course ON course.id = place.course_id
    WHERE course.archived_at IS NOT NULL AND place.user_id = %s AND (
        course.id = %s OR place.id = (SELECT enrolment_id FROM assignments_variant WHERE id = %s)
    )
"""
LARGEST_ID = 2**63 - 1


def ungated(view: View) -> View:
    """For a view that acts as the real user, and changes nothing that an archive keeps."""
    view.is_ungated = True  # type: ignore[attr-defined]
    return view


class CourseGate(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: View, args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        course_id, variant_id = (
            min(kwargs.get(name, 0), LARGEST_ID) for name in ("course_id", "variant_id")
        )
        if not (course_id or variant_id) or hasattr(view, "is_ungated"):
            return None
        _act_as_stand_in(request, course_id, variant_id)
        if request.method not in ("GET", "HEAD") and _is_archived(request, course_id, variant_id):
            return render(request, "courses/archived.html", status=403)
        return None


def _act_as_stand_in(request: HttpRequest, course_id: int, variant_id: int) -> None:
    """In that one course, so that a person's other courses go on as before."""
    stand_in = current_stand_in(request)
    if not (stand_in and stand_in.user):
        return
    if stand_in.course_id == course_id or stand_in.variants.filter(pk=variant_id).exists():
        request.user = stand_in.user
        request.stand_in = stand_in  # type: ignore[attr-defined]


def _is_archived(request: HttpRequest, course_id: int, variant_id: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(ARCHIVED, [request.user.pk, course_id, variant_id])
        return cursor.fetchone() is not None
