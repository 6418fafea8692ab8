"""An exam from start to finish. Each step can be repeated, or resumed after a kill."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from django.db import transaction
from django.db.models import F, QuerySet

from courseapp.assignments import grading
from courseapp.assignments.access import access_to
from courseapp.assignments.answering import RefusedError, on_current_work, submit
from courseapp.assignments.drafts import Draft, grew_from
from courseapp.assignments.drawing import draw_paper
from courseapp.assignments.models import Assignment, Grade, Sitting, Submission, Variant, Verdict
from courseapp.assignments.scores import update_score
from courseapp.assignments.timetable import Timetable
from courseapp.assignments.work import Work
from courseapp.courses.models import Enrolment


def start(enrolment: Enrolment, assignment: Assignment, now: datetime) -> Sitting:
    """A second tab or a second click joins the clock that is already running."""
    draw_paper(enrolment.pk, assignment)
    return enrolment.sittings.get_or_create(assignment=assignment, defaults={"started_at": now})[0]


@transaction.atomic
def end(sitting: Sitting, at: datetime) -> bool:
    """Stops the clock, unless staff have just added time. A save on its way is in, or refused."""
    running = Sitting.objects.filter(pk=sitting.pk, ended_at=None, added_time=sitting.added_time)
    if not running.update(ended_at=at):
        return False
    _paper(sitting).update(revision=F("revision") + 1)
    sitting.ended_at = at
    return True


def grade(sitting: Sitting) -> None:
    """Submits what was saved, dated at the moment when the sitting ended."""
    if not (at := sitting.ended_at):
        return
    access = replace(access_to(sitting.assignment, sitting.enrolment, at), can_answer=True)
    for variant in _paper(sitting).exclude(saved_at=None).select_related("item", "version"):
        work = Work(variant, at, access)
        (_hand_in_together if access.is_blind else _hand_in_one_by_one)(work)
    with transaction.atomic():
        update_score(sitting.enrolment_id, sitting.assignment_id)
        Sitting.objects.filter(pk=sitting.pk, ended_at=at).update(is_graded=True)


def add_time(sittings: QuerySet[Sitting], time: timedelta) -> int:
    """Returns how many were still running."""
    return sittings.filter(ended_at=None).update(added_time=F("added_time") + time)


@transaction.atomic
def reopen(sittings: QuerySet[Sitting], time: timedelta, now: datetime) -> int:
    """With this much time from now, or what was left of each student's own if that is more."""
    chosen = list(sittings.select_related("assignment"))
    timetables = cache(Timetable)
    for sitting in chosen:
        exam = sitting.assignment
        shortfall = now + time - timetables(exam.course_id).deadline(exam, sitting)
        sitting.added_time += max(shortfall, timedelta())
        sitting.ended_at, sitting.is_graded = None, False
    return Sitting.objects.bulk_update(chosen, ["added_time", "ended_at", "is_graded"])


def _paper(sitting: Sitting) -> QuerySet[Variant]:
    return Variant.objects.filter(
        enrolment_id=sitting.enrolment_id, item__assignment_id=sitting.assignment_id
    )


@on_current_work
def _hand_in_together(work: Work) -> None:
    """Unreadable text that follows a readable answer is kept too, for a second look."""
    new = [
        _submission(work, part_id, answer)
        for part_id, saved in work.variant.draft.items()
        for answer in _answers_in(Draft(**saved))
        if answer not in _standing_answers(work, part_id)
    ]
    if new:
        history = [*work.submissions, *new]
        _store(work, history, grading.grade_all(work, history))


def _hand_in_one_by_one(work: Work) -> None:
    """Where verdicts come at once, a draft is one more attempt if one is left."""
    for part in work.parts:
        if part.draft.readable:
            with suppress(RefusedError):
                submit(work, part.question.id, part.draft.readable)
        if part.can_answer:
            _leave_to_staff(work, part.question.id)


@on_current_work
def _leave_to_staff(work: Work, part_id: str) -> None:
    """Text that could never be read, or that goes on from an answer that fell short."""
    part = work.part(part_id)
    draft, last = part.draft, part.submissions[-1].answer if part.submissions else None
    text = draft.text if draft.is_unreadable else last
    if not text or part.is_correct or any(each.answer == text for each in part.tries):
        return
    if not part.tries or (draft.is_unreadable and grew_from(text, part.tries[-1].answer)):
        new = _submission(work, part_id, text)
        grade = Grade(submission=new, version_id=work.variant.version_id, verdict=Verdict.WAITING)
        _store(work, [*work.submissions, new], [grade])


def _answers_in(draft: Draft) -> list[dict[str, str]]:
    return [text for text in (draft.readable, draft.is_unreadable and draft.text) if text]


def _standing_answers(work: Work, part_id: str) -> list[dict[str, str]]:
    """Those from an earlier handing in that nothing has replaced."""
    sent = [each for each in work.submissions if each.part == part_id]
    return [
        each.answer for each in sent if each.grade.verdict != Verdict.UNUSED or each is sent[-1]
    ]


def _submission(work: Work, part_id: str, answer: dict[str, str]) -> Submission:
    return Submission(
        variant_id=work.variant.pk,
        part=part_id,
        answer=answer,
        hints_taken=work.variant.hints.get(part_id, 0),
        submitted_at=work.now,
    )


def _store(work: Work, history: list[Submission], grades: list[Grade]) -> None:
    with work.change(credit=work.credit_for(history)):
        for grade in grades:
            is_new = grade.submission.pk is None
            if is_new:
                grade.submission.save()
            grade.save(force_insert=is_new)
    work.submissions = history
