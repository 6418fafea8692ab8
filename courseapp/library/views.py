from functools import lru_cache

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from courseapp.assignments.access import practice_bank
from courseapp.assignments.drawing import practice_variant
from courseapp.assignments.presenting import problem_context
from courseapp.assignments.work import Work
from courseapp.courses.membership import enrolment_in
from courseapp.courses.models import Enrolment
from exercises.expressions import NOTATION
from exercises.figures import parse_figure
from exercises.markdown import Figure, Practice, parse_lecture


@require_safe
def lectures(request: HttpRequest, course_id: int) -> HttpResponse:
    enrolment = enrolment_in(request, course_id)
    outlines = [(each, parse_lecture(each.text)) for each in enrolment.course.lectures.all()]
    return render(request, "library/lectures.html", {"enrolment": enrolment, "lectures": outlines})


@require_safe
def lecture(request: HttpRequest, course_id: int, slug: str) -> HttpResponse:
    enrolment = enrolment_in(request, course_id)
    series = list(enrolment.course.lectures.all())
    index = next((i for i, each in enumerate(series) if each.slug == slug), None)
    if index is None:
        raise Http404
    parsed = parse_lecture(series[index].text)
    context = {
        "enrolment": enrolment,
        "number": index + 1,
        "lecture": parsed,
        "pieces": [_render_piece(request, enrolment, piece) for piece in parsed.pieces],
        "previous": series[index - 1] if index else None,
        "next": series[index + 1] if index + 1 < len(series) else None,
    }
    return render(request, "library/lecture.html", context)


@login_not_required
@require_safe
def notation(request: HttpRequest) -> HttpResponse:
    return render(request, "library/notation.html", {"notation": NOTATION})


def _render_piece(
    request: HttpRequest, enrolment: Enrolment, piece: str | Figure | Practice
) -> SafeString:
    match piece:
        case Figure():
            return _render_figure(piece)
        case Practice():
            return _render_practice(request, enrolment, piece.exercise)
        case _:
            return SafeString(piece)


@lru_cache(maxsize=256)
def _render_figure(figure: Figure) -> SafeString:
    context = {"picture": parse_figure(figure.source), "caption": SafeString(figure.caption)}
    return render_to_string("library/figure.html", context)


def _render_practice(request: HttpRequest, enrolment: Enrolment, slug: str) -> SafeString:
    now = timezone.now()
    exercise = practice_bank(enrolment, now).filter(slug=slug).first()
    context = {}
    if exercise:
        context = problem_context(request, Work(practice_variant(enrolment, exercise), now))
    return render_to_string("library/practice.html", context, request)
