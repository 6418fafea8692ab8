"""An exam's requests and sweeps that arrive together, each on its own database connection."""

import pytest

from courseapp.assignments import answering, sittings
from courseapp.assignments.drafts import Stamp
from courseapp.assignments.models import Sitting, Submission
from tests.courseapp.assignments.conftest import NINE, save, sweep
from tests.courseapp.test_concurrency import together, work_on

pytestmark = pytest.mark.django_db(transaction=True)


def saving(sheet, value, part="number", tab=""):
    work = work_on(sheet)
    return lambda: answering.save(work, part, {"value": value}, Stamp(0, tab, 1))


def test_two_starts_give_one_sitting_and_one_paper(exam, student):
    first, second = together(*[lambda: sittings.start(student, exam, NINE)] * 2)
    assert first == second
    assert student.variants.count() == 3


def test_of_two_tabs_one_saves_and_the_other_is_told(exam, sit):
    half, *_ = sit(exam)
    outcomes = together(saving(half, "0.5", tab="one"), saving(half, "0.4", tab="two"))
    assert outcomes.count(None) == 1


def test_two_parts_saved_at_once_are_both_kept(exam, sit):
    _, times, _ = sit(exam)
    together(saving(times, "1/xbar", "estimator"), saving(times, "0.03", "estimate"))
    assert len(work_on(times).variant.draft) == 2


def test_a_save_that_races_the_end_is_graded_if_and_only_if_it_was_confirmed(exam, sit):
    half, *_ = sit(exam)
    refusal, _ = together(saving(half, "0.5"), lambda: sittings.end(Sitting.objects.get(), NINE))
    sweep()
    assert half.score == (0 if refusal else 10)


def test_two_servers_that_sweep_at_once_grade_once(exam, sit, at):
    half, *_ = sit(exam)
    save(half, "0.5")
    at(hours=3)
    together(sweep, sweep)
    assert (Submission.objects.count(), half.score) == (1, 10)
