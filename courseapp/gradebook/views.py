from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from courseapp.assignments.answering import grade_waiting
from courseapp.assignments.progress import standing_in
from courseapp.courses.membership import staff_in
from courseapp.courses.models import Enrolment
from courseapp.gradebook.formats import csv_text, html_rows
from courseapp.gradebook.review import review
from courseapp.gradebook.table import gradebook_for


@require_safe
def gradebook(request: HttpRequest, course_id: int) -> HttpResponse:
    staff = staff_in(request, course_id)
    book = gradebook_for(staff)
    context = {"enrolment": staff, "book": book, "rows": html_rows(book)}
    return render(request, "gradebook/gradebook.html", context)


@require_safe
def download(request: HttpRequest, course_id: int) -> HttpResponse:
    staff = staff_in(request, course_id)
    name = slugify(f"{staff.course.title} grades") + ".csv"
    return HttpResponse(
        csv_text(gradebook_for(staff)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@require_http_methods(["GET", "HEAD", "POST"])
def student_work(request: HttpRequest, course_id: int, student_id: int, slug: str) -> HttpResponse:
    """Posting grades again whatever is waiting."""
    staff, now = staff_in(request, course_id), timezone.now()
    student = get_object_or_404(Enrolment.objects.graded_by(staff), pk=student_id)
    assignment = get_object_or_404(staff.course.assignments, slug=slug)
    problems = review(student, assignment, now)
    if request.method == "POST":
        for work in filter(None, (problem.work for problem in problems)):
            grade_waiting(work)
        return redirect(request.path)
    context = {
        "enrolment": staff,
        "student": student.user,
        "standing": standing_in(assignment, student, now),
        "problems": problems,
        "is_waiting": any(problem.is_waiting for problem in problems),
    }
    return render(request, "gradebook/student_work.html", context)
