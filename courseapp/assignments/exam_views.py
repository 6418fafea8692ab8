"""Starting an exam, keeping its clock in step with the server's, and handing it in."""

from datetime import datetime

from django.contrib import messages
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from courseapp.assignments import sittings
from courseapp.assignments.access import Access, access_to
from courseapp.assignments.clock import clock_context
from courseapp.assignments.models import Assignment
from courseapp.assignments.progress import problem_standings
from courseapp.courses.membership import enrolment_in
from courseapp.courses.models import Enrolment

MAX_WRONG_CODES = 10  # in a minute


@require_POST
def start(request: HttpRequest, course_id: int, slug: str) -> HttpResponse:
    now = timezone.now()
    student, exam, access = _exam(request, course_id, slug, now)
    if access.can_start and _has_room_code(request, student, exam):
        sittings.start(student, exam, now)
        if problems := problem_standings(exam, student):
            return redirect("problem", course_id, slug, problems[0].number)
    return redirect("assignment", course_id, slug)


@require_safe
def clock(request: HttpRequest, course_id: int, slug: str) -> HttpResponse:
    """Polled by clock.js, so that added time and corrections reach an open page."""
    now = timezone.now()
    student, exam, access = _exam(request, course_id, slug, now)
    context = clock_context(exam, access, problem_standings(exam, student), now)
    corrections = render_to_string("assignments/corrections.html", context | {"enrolment": student})
    return JsonResponse({"seconds": context.get("seconds_left", 0), "corrections": corrections})


@require_POST
def hand_in(request: HttpRequest, course_id: int, slug: str) -> HttpResponse:
    """The background process grades it, as it does when time runs out."""
    now = timezone.now()
    *_, access = _exam(request, course_id, slug, now)
    if access.sitting and access.can_answer and not sittings.end(access.sitting, now):
        messages.info(request, "Your exam changed just now. Look it over before you go on.")
    return redirect("assignment", course_id, slug)


def _exam(
    request: HttpRequest, course_id: int, slug: str, now: datetime
) -> tuple[Enrolment, Assignment, Access]:
    student = enrolment_in(request, course_id)
    exam = get_object_or_404(student.course.assignments, slug=slug)
    access = access_to(exam, student, now)
    if not access.can_view:
        raise Http404
    return student, exam, access


def _has_room_code(request: HttpRequest, student: Enrolment, exam: Assignment) -> bool:
    if not exam.room_code:
        return True
    key = f"wrong-room-codes-{student.pk}"
    wrong = cache.get(key, 0)
    if wrong >= MAX_WRONG_CODES:
        messages.error(request, "Too many wrong room codes. Wait a minute, and try again.")
    elif _plain(request.POST.get("room_code", "")) == _plain(exam.room_code):
        return True
    else:
        cache.set(key, wrong + 1, timeout=60)
        messages.error(request, "That is not the room code. Your clock has not started.")
    return False


def _plain(code: str) -> str:
    return "".join(code.split()).casefold()
