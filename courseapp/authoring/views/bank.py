"""A course's content at a glance, and the ways to start writing."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from courseapp.authoring import drafting
from courseapp.authoring.models import Genre
from courseapp.authoring.searching import bank_of, choices_among
from courseapp.courses.membership import instructor_in
from courseapp.library.models import Lecture

FACETS = {"topic": "Any topic", "family": "Any family", "difficulty": "Any difficulty"}


@require_safe
def bank(request: HttpRequest, course_id: int) -> HttpResponse:
    instructor = instructor_in(request, course_id)
    course, query = instructor.course, request.GET.dict()
    entries = bank_of(course)
    context = {
        "enrolment": instructor,
        "drafts": [(each, drafting.name_of(each)) for each in drafting.unpublished(course)],
        "lectures": course.lectures.defer("text"),
        "total": len(entries),
        "entries": [entry for entry in entries if entry.matches(query)],
        "facets": [
            (n, label, choices_among(entries, n), query.get(n)) for n, label in FACETS.items()
        ],
    }
    return render(request, "authoring/bank.html", context)


@require_POST
def start(request: HttpRequest, course_id: int) -> HttpResponse:
    author = instructor_in(request, course_id)
    genre = Genre.LECTURE if request.POST.get("genre") == Genre.LECTURE else Genre.EXERCISE
    slug = request.POST.get("edit") or request.POST.get("copy")
    if not slug:
        draft = drafting.start_new(author, genre)
    elif not (text := drafting.published_text(author.course, genre, slug)):
        raise Http404
    elif "edit" in request.POST:
        draft = drafting.start_edit(author, genre, slug, text)
    else:
        draft = drafting.start_copy(author, genre, text)
    return redirect("draft", course_id, draft.pk)


@require_POST
@transaction.atomic
def reorder(request: HttpRequest, course_id: int) -> HttpResponse:
    series = list(instructor_in(request, course_id).course.lectures.defer("text"))
    for index, lecture in enumerate(series):
        if index and lecture.slug == request.POST.get("earlier"):
            series.insert(index - 1, series.pop(index))
    for position, lecture in enumerate(series, 1):
        lecture.position = position
    Lecture.objects.bulk_update(series, ["position"])
    return redirect(reverse("content", args=[course_id]) + "#lectures")
