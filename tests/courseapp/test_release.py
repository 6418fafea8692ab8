"""Solutions, practice, and the rule that keeps them from giving an assignment away."""

from datetime import timedelta

import pytest
from django.urls import reverse

from courseapp.assignments.drawing import practice_variant
from courseapp.library.publishing import publish_exercise, publish_lecture
from tests.courseapp import bank
from tests.courseapp.student import Sheet

SOLUTION = "Worked solution"


@pytest.fixture
def after_deadline(homework, time_machine):
    time_machine.move_to(homework.due_at + timedelta(seconds=1))


@pytest.fixture
def practice(course, student):
    exercise = publish_exercise(course, "half", bank.EXERCISES["half"])
    return Sheet(student.client, practice_variant(student, exercise))


def test_an_open_assignment_shows_no_solution(half):
    half.answer("0.5")
    assert SOLUTION not in half.post("solution").text
    assert "Show the solution" not in half.page()


def test_the_solution_is_released_at_the_deadline(half, after_deadline):
    assert SOLUTION in half.post("solution").text
    assert SOLUTION in half.page()


def test_a_variant_earns_nothing_after_its_solution_even_if_reopened(
    half, homework, after_deadline
):
    half.post("solution")
    homework.due_at += timedelta(days=7)
    homework.save()
    assert "the solution has been shown" in half.answer("0.5")
    assert half.score is None


def test_a_second_assignment_holds_back_the_solution(half, after_deadline, assign):
    assign("half", slug="resit")
    assert SOLUTION not in half.post("solution").text


def test_practice_has_no_limit_and_no_score(practice, student):
    for wrong in range(1, 8):
        practice.answer(str(wrong))
    assert "Correct" in practice.answer("0.5")
    assert not student.scores.exists()
    assert "Solved" in student.client.get(reverse("practice", args=[student.course_id])).text


def test_practice_can_be_redrawn_after_its_solution(practice):
    assert SOLUTION in practice.post("solution").text
    assert "the solution has been shown" in practice.answer("0.5")
    practice.post("redraw")
    assert SOLUTION not in practice.page()
    assert "Submit" in practice.page()


@pytest.mark.parametrize("opens_in", [timedelta(hours=-1), timedelta(hours=1)])
def test_setting_an_exercise_closes_its_practice(practice, assign, student, opens_in):
    assignment = assign("half")
    assignment.opens_at = assignment.due_at - timedelta(days=1) + opens_in
    assignment.save()
    assert student.client.get(practice.url).status_code == 404
    for request in (["solution"], ["redraw"], ["answer", "number"], ["hint", "number", 1]):
        assert practice.post(*request).status_code == 404
    assert (
        practice.url not in student.client.get(reverse("practice", args=[student.course_id])).text
    )


def test_a_released_exercise_joins_the_practice(student, after_deadline):
    url = reverse("practice_problem", args=[student.course_id, "half"])
    assert student.client.get(url).status_code == 200


def test_a_lecture_drops_a_question_that_is_set_and_says_nothing(practice, course, student, assign):
    publish_lecture(course, "one", "# One\n\n:::{practice} half\n:::", 1)
    url = reverse("lecture", args=[course.pk, "one"])
    assert "Show the solution" in student.client.get(url).text
    assign("half")
    page = student.client.get(url).text
    assert "Try it" not in page
    assert practice.problem.title not in page


def test_staff_can_see_a_solution_early(homework, instructor, open_sheet):
    assert SOLUTION in open_sheet(homework, student=instructor).post("solution").text
