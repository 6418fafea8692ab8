"""Requests that arrive together, each on its own database connection."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from courseapp.assignments.answering import RefusedError, show_solution, submit
from courseapp.assignments.drawing import graded_variant
from courseapp.assignments.models import Variant
from courseapp.assignments.work import Work

pytestmark = pytest.mark.django_db(transaction=True)


def together(*calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        except RefusedError as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def work_on(sheet):
    return Work(Variant.objects.get(pk=sheet.variant.pk), timezone.now())


def answer(sheet, value, part="number"):
    """The work is read now, so every call starts from the same state."""
    work = work_on(sheet)
    return lambda: submit(work, part, {"value": value})


@pytest.mark.parametrize("value", ["0.4", "0.5"])
def test_a_double_click_spends_one_attempt(half, value):
    together(answer(half, value), answer(half, value))
    assert half.attempts_used == 1


def test_the_limit_on_attempts_holds(half):
    outcomes = together(*(answer(half, str(n)) for n in range(1, 7)))
    assert half.attempts_used == outcomes.count(None) == 3


def test_two_problems_graded_at_once_both_count(half, waiting_times):
    together(answer(half, "0.5"), answer(waiting_times, "1/xbar", "estimator"))
    assert half.score == 15


def test_two_tabs_get_one_variant(student, homework):
    item = homework.items.first()
    first, second = together(*[lambda: graded_variant(student, item)] * 2)
    assert first.drawn == second.drawn


def test_an_answer_does_not_slip_past_the_solution(assign, instructor, open_sheet):
    sheet = open_sheet(assign("half"), student=instructor)
    in_flight = answer(sheet, "0.5")
    show_solution(work_on(sheet))
    with pytest.raises(RefusedError):
        in_flight()
