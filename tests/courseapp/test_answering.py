from datetime import timedelta
from decimal import Decimal

import pytest

from courseapp.assignments import answering
from courseapp.library.publishing import publish_exercise
from tests.courseapp import bank


def test_a_right_answer_earns_the_points_at_once(half):
    response = half.answer("1/2")
    assert "Correct" in response
    assert "<b>10</b> of 10" in response
    assert half.score == 10


def test_a_wrong_answer_uses_an_attempt_and_scores_zero(half):
    assert half.score is None
    response = half.answer("0.4")
    assert "Not right" in response
    assert "2 attempts left" in response
    assert half.score == 0


def test_the_score_adds_up_the_problems(half, waiting_times):
    half.answer("0.5")
    waiting_times.answer("n / sum(x_i)", "estimator")
    assert half.score == 15
    waiting_times.answer_rightly("estimate")
    assert half.score == 20


def test_unreadable_text_stays_in_the_box_and_costs_nothing(half):
    for html in (half.answer("(1 +"), half.page()):
        assert 'value="(1 +"' in html
        assert "No attempt was used" in html
        assert "3 attempts left" in html
    assert half.score is None


def test_only_so_much_unreadable_text_is_stored(half, monkeypatch):
    monkeypatch.setattr(answering, "MAX_UNREADABLE", 2)
    responses = [half.answer(f"({n} +") for n in range(3)]
    assert 'value="(2 +"' in responses[-1]
    assert half.variant.submissions.count() == 2
    assert "Correct" in half.answer("0.5")


def test_an_overlong_answer_is_refused_and_handed_back(half):
    text = "1+" * 1000 + "1"
    response = half.answer(text)
    assert "at most 2,000 characters" in response
    assert text in response
    assert not half.variant.submissions.exists()


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", '"><img src=x>', "1\0"])
def test_an_answer_stays_text(half, text):
    for html in (half.answer(text), half.page(), half.post("preview", "number", value=text).text):
        assert text not in html


def test_the_same_wrong_answer_is_charged_once(half):
    half.answer("0.4")
    half.answer("0.6")
    assert "already tried" in half.answer(".40")
    assert half.attempts_used == 2


def test_a_repeated_number_is_graded_again_once_it_follows_through(waiting_times):
    data = [float(each) for each in waiting_times.problem.data_text.split(",")]
    mean = f"{sum(data) / len(data):.6g}"
    assert "Not right" in waiting_times.answer(mean, "estimate")
    waiting_times.answer("xbar", "estimator")
    assert "Partly right" in waiting_times.answer(mean, "estimate")
    assert 0 < waiting_times.score < 5


def test_attempts_run_out(half):
    for wrong in ("1", "2", "3"):
        half.answer(wrong)
    assert "no attempts left" in half.answer("0.5")
    assert (half.attempts_used, half.score) == (3, 0)


def test_a_correct_part_is_finished(half):
    half.answer("0.5")
    assert "already got this part right" in half.answer("7")
    assert (half.attempts_used, half.score) == (1, 10)


def test_an_answer_at_the_deadline_counts(half, homework, time_machine):
    time_machine.move_to(homework.due_at, tick=False)
    half.answer("0.5")
    assert half.score == 10


def test_a_late_answer_is_refused_and_handed_back(half, homework, time_machine):
    time_machine.move_to(homework.due_at + timedelta(seconds=1))
    response = half.answer("0.5")
    assert "has closed" in response
    assert 'value="0.5"' in response
    assert half.score is None


def test_answering_works_without_javascript(half):
    response = half.post("answer", "number", headers={}, value="0.4")
    assert response.url.startswith(half.url)
    assert "Not right" in half.page()
    half.post("answer", "number", headers={}, value=".4")
    assert "already tried" in half.page()
    assert "already tried" not in half.page()


def test_a_hint_states_its_cost_first_and_charges_it_once(half):
    assert "costs 25% of this part" in half.page()
    assert bank.FIRST_HINT not in half.page()
    for _ in range(2):
        response = half.post("hint", "number", 1, value="0.").text
    assert bank.FIRST_HINT in response
    assert bank.SECOND_HINT not in response
    assert 'value="0."' in response
    half.answer("0.5")
    assert half.score == Decimal("7.5")


def test_hints_come_in_order(half):
    assert bank.SECOND_HINT not in half.post("hint", "number", 2).text


def test_the_preview_typesets_and_stores_nothing(waiting_times):
    assert r"\bar" in waiting_times.post("preview", "estimator", value="1/xbar").text
    assert "unread" in waiting_times.post("preview", "estimator", value="1/(").text
    assert waiting_times.post("preview", "estimator", value=" ").text == ""
    assert not waiting_times.variant.submissions.exists()


def test_the_preview_is_alike_for_right_and_wrong(half):
    right, wrong = (half.post("preview", "number", value=text).text for text in ("0.5", "0.7"))
    assert right.replace("0.5", "0.7") == wrong


def test_several_options_can_be_ticked(assign, open_sheet):
    sheet = open_sheet(assign("primes"))
    (part,) = sheet.problem.questions([])
    response = sheet.answer(sheet.problem.right_answer(part.id)["value"].split(","), part.id)
    assert response.count(" checked") == 2
    assert sheet.score == 10


def test_a_proof_opens_only_after_the_yes_or_no(assign, open_sheet):
    sheet = open_sheet(assign("square"))
    verdict, proof = (question.id for question, _ in sheet.problem.solutions())
    assert "First point" not in sheet.page()
    assert sheet.post("answer", proof).status_code == 404
    assert sheet.post("preview", proof).status_code == 404
    assert "First point" in sheet.answer_rightly(verdict)
    sheet.answer_rightly(proof)
    assert sheet.score == 10


def test_a_graded_problem_is_drawn_once(waiting_times, homework, open_sheet):
    assert open_sheet(homework).variant == waiting_times.variant
    assert waiting_times.post("redraw").status_code == 404


def test_each_student_gets_their_own_data(waiting_times, homework, open_sheet, enrol):
    other = open_sheet(homework, student=enrol("ben"))
    assert other.problem.data_text != waiting_times.problem.data_text


def test_a_student_keeps_their_version_after_an_edit(half, course):
    edited = publish_exercise(course, "half", bank.EXERCISES["half"].replace("1/2", "1/3"))
    assert edited.versions.count() == 2
    assert "Correct" in half.answer("0.5")


def test_a_second_view_writes_nothing(half, django_assert_max_num_queries):
    half.answer("0.4")
    with django_assert_max_num_queries(5) as captured:
        half.page()
    assert all(query["sql"].startswith("SELECT") for query in captured.captured_queries)
