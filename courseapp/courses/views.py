from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from courseapp.accounts.models import signed_in_user
from courseapp.assignments.progress import agenda
from courseapp.courses.membership import enrolment_in
from courseapp.courses.models import Enrolment


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    enrolments = Enrolment.objects.of(signed_in_user(request)).order_by("-course_id")
    courses = [(enrolment, agenda(enrolment, timezone.now())) for enrolment in enrolments]
    return render(request, "courses/home.html", {"courses": courses})


@require_safe
def course(request: HttpRequest, course_id: int) -> HttpResponse:
    enrolment = enrolment_in(request, course_id)
    context = {"enrolment": enrolment, "agenda": agenda(enrolment, timezone.now())}
    return render(request, "courses/course.html", context)
