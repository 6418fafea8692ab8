"""What the templates show of a person's work."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from courseapp.assignments.models import Submission, Variant, Verdict
from courseapp.assignments.palette import palette_for
from courseapp.assignments.points import points_earned
from courseapp.assignments.unsent import Unsent, release
from courseapp.assignments.work import Part, Work
from exercises.parts.forms import VALUE, Choices, Entry, PointPair, Question


@dataclass(frozen=True)
class ShownAnswer:
    """A submission in the student's terms: the options they chose, or the text they typed."""

    submission: Submission
    chosen: list[str]  # Markdown
    typed: list[str]


def problem_context(request: HttpRequest, work: Work) -> dict[str, Any]:
    unsent = release(request, work.variant.pk)
    return {
        **points_context(work),
        "parts": [part_context(work, part, unsent) for part in work.parts],
        "solutions": work.problem.solutions() if work.shows_solution else (),
    }


def points_context(work: Work) -> dict[str, Any]:
    variant = work.variant
    earned = points_earned(variant.item.points, variant.credit) if variant.item else None
    return {"work": work, "variant": variant, "earned": earned}


def part_context(work: Work, part: Part, unsent: Unsent | None = None) -> dict[str, Any]:
    question = part.question
    unsent = unsent if unsent and unsent.part == question.id else None
    answer, notice = _box_contents(part, unsent)
    tries = [shown_answer(question, each) for each in part.tries]
    return {
        "state": part,
        "question": question,
        "id": element_id(work, question.id),
        "url": reverse("answer", args=[work.variant.pk, question.id]),
        "answer": answer,
        "notice": notice,
        "latest": tries[-1] if tries else None,
        "earlier": tries[:-1],
        "share": _reduced_share(work, part),
        "widget": f"assignments/widgets/{question.form.widget}.html",
        **_widget_context(question, answer),
    }


def shown_answer(question: Question, submission: Submission) -> ShownAnswer:
    if isinstance(question.form, Choices):
        values = submission.answer[VALUE].split(",")
        chosen = [option.text for option in question.form.options if option.value in values]
        return ShownAnswer(submission, chosen, [])
    if question.fields == (VALUE,):
        return ShownAnswer(submission, [], [submission.answer[VALUE]])
    typed = [f"{name} = {submission.answer.get(name, '')}" for name in question.fields]
    return ShownAnswer(submission, [], typed)


def element_id(work: Work, part_id: str) -> str:
    return f"part-{work.variant.pk}-{part_id}"


def page_of(variant: Variant) -> str:
    course_id, item = variant.enrolment.course_id, variant.item
    if item:
        return reverse("problem", args=[course_id, item.assignment.slug, item.position])
    return reverse("practice_problem", args=[course_id, variant.version.exercise.slug])


def _box_contents(part: Part, unsent: Unsent | None) -> tuple[dict[str, str], str]:
    """The text for the part's boxes, and what to say about it."""
    if unsent:
        return unsent.answer_to(part.question), unsent.notice
    if not part.submissions:
        return {}, ""
    last = part.submissions[-1]
    is_invalid = last.grade.verdict == Verdict.INVALID
    return last.answer, f"{last.grade.message} No attempt was used." if is_invalid else ""


def _reduced_share(work: Work, part: Part) -> Decimal | None:
    """The share of a graded part that has been earned, if a good answer fell short of all."""
    is_good = part.is_correct or any(each.grade.credit for each in part.tries)
    if not (work.variant.item and is_good):
        return None
    share = work.problem.part_credit(part.question.id, work.attempts)
    return share if share < 1 else None


def _widget_context(question: Question, answer: dict[str, str]) -> dict[str, Any]:
    match form := question.form:
        case Entry():
            return {"palette": _palette(form), "text": answer.get(VALUE, "")}
        case Choices():
            return {"chosen": answer.get(VALUE, "").split(",")}
        case PointPair():
            points = {"First point": form.first, "Second point": form.second}
            boxes = [
                (title, [(field, answer.get(field.name, "")) for field in fields])
                for title, fields in points.items()
            ]
            return {"points": boxes}
        case _:
            return {}


@lru_cache(maxsize=512)
def _palette(entry: Entry) -> str:
    return render_to_string("assignments/widgets/palette.html", {"keys": palette_for(entry)})
