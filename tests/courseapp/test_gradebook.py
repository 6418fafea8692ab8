import csv
from decimal import Decimal

import pytest
from django.urls import reverse

from courseapp.assignments.points import format_points, points_earned
from exercises import Problem


@pytest.fixture
def staff_page(instructor):
    def staff_page(route, *args):
        return instructor.client.get(reverse(route, args=[instructor.course_id, *args])).text

    return staff_page


@pytest.fixture
def download(staff_page):
    return lambda: list(csv.reader(staff_page("gradebook_csv").lstrip("\ufeff").splitlines()))


@pytest.fixture
def fault(half):
    """An answer of 0.5 that met a fault in the grader, which has been mended since."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Problem, "grade", lambda *_: 1 / 0)
        return half.answer("0.5")


def test_student_gradebook_and_download_agree(half, student, staff_page, download):
    half.post("hint", "number", 1)
    half.answer("0.5")
    assert (
        "<b>7.5</b> of 20" in student.client.get(reverse("course", args=[student.course_id])).text
    )
    assert f'href="{student.pk}/homework/">7.5<' in staff_page("gradebook")
    assert download() == [
        ["Last name", "First name", "Username", "Email", "Homework (20)", "Total (20)"],
        ["Median", "Ada", "ada", "", "7.5", "7.5"],
    ]


def test_no_attempt_differs_from_zero(half, enrol, download):
    enrol("ben")
    half.answer("3")
    assert {row[2]: row[4] for row in download()[1:]} == {"ada": "0", "ben": ""}


def test_staff_who_try_a_problem_are_not_listed(homework, instructor, open_sheet, download):
    open_sheet(homework, 2, instructor).answer("0.5")
    assert [row[2] for row in download()[1:]] == ["ada"]


def test_names_stay_text(enrol, staff_page, download):
    enrol("eve", first_name="<b>Zoë", last_name="=1+1")
    assert "<b>Zoë" not in staff_page("gradebook")
    assert download()[1][:2] == ["'=1+1", "<b>Zoë"]


def test_a_cell_shows_the_exact_problem_and_every_answer(waiting_times, student, staff_page):
    typed = ["1/(", "xbar", "n/sum(x)"]
    for text in typed:
        waiting_times.answer(text, "estimator")
    page = staff_page("student_work", student.pk, "homework")
    assert all(value.strip() in page for value in waiting_times.problem.data_text.split(","))
    assert all(f"<code>{text}</code>" in page for text in typed)
    assert "has not opened this problem" in page
    assert student.variants.count() == 1


def test_queries_do_not_grow_with_the_class(
    homework, enrol, open_sheet, staff_page, django_assert_max_num_queries
):
    for n in range(10):
        open_sheet(homework, 2, enrol(f"student{n}")).answer("0.5")
    with django_assert_max_num_queries(7):
        staff_page("gradebook")


def test_a_fault_in_the_grader_is_kept_as_waiting(fault, half, staff_page, download):
    assert "Your answer is saved" in fault
    assert half.variant.submissions.get().answer == {"value": "0.5"}
    assert "Waiting</span>" in staff_page("gradebook")
    assert download()[1][4] == "waiting"


def test_a_waiting_answer_counts_once_graded_even_after_the_deadline(
    fault, half, homework, student, instructor, staff_page, time_machine
):
    time_machine.move_to(homework.due_at + (homework.due_at - homework.opens_at))
    instructor.client.post(
        reverse("student_work", args=[student.course_id, student.pk, "homework"])
    )
    assert half.score == 10
    assert "Waiting" not in staff_page("gradebook")


@pytest.mark.parametrize(
    ("possible", "credit", "written"),
    [("10", "0.33333333", "3.33"), ("1", "0.125", "0.13"), ("100", "1", "100"), ("5", "0", "0")],
)
def test_points_round_half_up_to_hundredths(possible, credit, written):
    assert format_points(points_earned(Decimal(possible), Decimal(credit))) == written


def test_a_cell_shows_the_picture_that_was_fitted_by_hand(assign, open_sheet, student, staff_page):
    sheet = open_sheet(assign("by-hand"))
    sheet.post("answer", "maximize", theta="0.0321")
    page = staff_page("student_work", student.pk, "homework")
    assert "<likelihood-picture" in page
    assert 'value="0.0321"' in page
