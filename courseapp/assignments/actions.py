"""What a problem's forms post to. With htmx each returns a fragment; without, it redirects."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from courseapp.accounts.models import signed_in_user
from courseapp.assignments import answering, drawing, grading
from courseapp.assignments.models import Variant
from courseapp.assignments.presenting import (
    element_id,
    page_of,
    part_context,
    points_context,
    problem_context,
)
from courseapp.assignments.unsent import Unsent, hold, typed_in
from courseapp.assignments.work import Work

SIGNED_OUT = "You had been signed out, so this was not submitted. Submit it when you are ready."


def _action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view the user's own work, or sends them to sign in with their text kept."""

    @login_not_required
    @require_POST
    @wraps(view)
    def on_work(request: HttpRequest, variant_id: int, **kwargs: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return _sign_in_first(request, variant_id, kwargs.get("part_id"))
        return view(request, _own_work(request, variant_id), **kwargs)

    return on_work


@_action
def answer(request: HttpRequest, work: Work, part_id: str) -> HttpResponse:
    typed = typed_in(request, part_id)
    try:
        answering.submit(work, part_id, typed.answer_to(work.part(part_id).question))
    except answering.RefusedError as refusal:
        return _show_part(request, work, part_id, replace(typed, notice=str(refusal)))
    return _show_part(request, work, part_id)


@_action
def hint(request: HttpRequest, work: Work, part_id: str, number: int) -> HttpResponse:
    answering.take_hint(work, part_id, number)
    return _show_part(request, work, part_id, typed_in(request, part_id))


@_action
def solution(request: HttpRequest, work: Work) -> HttpResponse:
    answering.show_solution(work)
    return _show_problem(request, work)


@_action
def redraw(request: HttpRequest, work: Work) -> HttpResponse:
    if work.variant.item:
        raise Http404
    variant = drawing.redraw(work.variant.enrolment, work.variant.version.exercise)
    return _show_problem(request, Work(variant, work.now))


@login_not_required
@require_POST
def preview(request: HttpRequest, variant_id: int, part_id: str) -> HttpResponse:
    """Never a redirect: that would take the page away from someone who is typing."""
    context = {}
    if request.user.is_authenticated:
        work = _own_work(request, variant_id)
        fields = typed_in(request, part_id).answer_to(work.part(part_id).question)
        if not any(text.strip() for text in fields.values()):
            return HttpResponse()
        context["reading"] = grading.read(work, part_id, fields)
    return render(request, "assignments/preview.html", context)


def _own_work(request: HttpRequest, variant_id: int) -> Work:
    now = timezone.now()
    work = Work(get_object_or_404(Variant.objects.of(signed_in_user(request)), pk=variant_id), now)
    if not work.access.can_view:
        raise Http404
    return work


def _sign_in_first(request: HttpRequest, variant_id: int, part_id: str | None) -> HttpResponse:
    if part_id:
        hold(request, variant_id, replace(typed_in(request, part_id), notice=SIGNED_OUT))
    response = redirect_to_login(reverse("resume", args=[variant_id]))
    return HttpResponseClientRedirect(response.url) if _is_htmx(request) else response


def _show_part(
    request: HttpRequest, work: Work, part_id: str, unsent: Unsent | None = None
) -> HttpResponse:
    """The part, followed by any that have opened since the page was drawn."""
    if not _is_htmx(request):
        if unsent:
            hold(request, work.variant.pk, unsent)
        return redirect(f"{page_of(work.variant)}#{element_id(work, part_id)}")
    others = set(request.POST.getlist("_shown")) - {part_id}
    parts = [part_context(work, p, unsent) for p in work.parts if p.question.id not in others]
    return render(request, "assignments/answered.html", {**points_context(work), "parts": parts})


def _show_problem(request: HttpRequest, work: Work) -> HttpResponse:
    if not _is_htmx(request):
        return redirect(page_of(work.variant))
    return render(request, "assignments/problem.html", problem_context(request, work))


def _is_htmx(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META
