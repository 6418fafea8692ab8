import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from courseapp.assignments.models import Kind
from courseapp.assignments.points import format_points, points_earned
from courseapp.courses.models import Role
from courseapp.gradebook.models import Placement
from exercises import Problem
from tests.courseapp.gradebook.conftest import Visitor, release


@pytest.fixture
def fault(half):
    """An answer of 0.5 that met a fault in the grader, which has been mended since."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Problem, "grade", lambda *_: 1 / 0)
        return half.answer("0.5")


def table(visitor, **query):
    rows = re.findall(r'<tr><th scope="row"><a.*', visitor.page("gradebook", **query))
    cells = ([strip_tags(c) for c in re.findall(r"<t[hd].*?</t[hd]>", row)] for row in rows)
    return {name: rest for name, *rest in cells}


def test_missing_late_excused_and_zero_all_differ(assign, enrol, open_sheet, staff, pass_deadline):
    work = assign("half", closes_at=timezone.now() + timedelta(days=5), late_penalty=20)
    late, excused = enrol("late"), enrol("excused")
    open_sheet(work, 1, enrol("zero")).answer("3")
    assert table(staff)["Median, Ada"] == ["–", "–"]
    pass_deadline(work)
    open_sheet(work, 1, late).answer("0.5")
    staff.post("student_work", excused.pk, "homework", rule="EX", reason="Ill")
    assert table(staff) == {
        "excused": ["Excused", "–"],
        "late": ["late 8", "80%"],
        "Median, Ada": ["Missing", "0%"],
        "zero": ["0", "0%"],
    }


def test_work_that_is_not_yet_due_is_neither_a_zero_nor_the_one_dropped(
    course, assign, student, staff, ada
):
    category = course.categories.create(name="Homework", weight=1, drop_lowest=1)
    for slug, days, points in [("a", -1, 9), ("b", -1, 4), ("begun", 1, 1), ("untouched", 1, None)]:
        work = assign("half", slug=slug, due_at=timezone.now() + timedelta(hours=days))
        Placement.objects.create(assignment=work, category=category)
        if points:
            student.scores.create(assignment=work, points=points, earned=points)
    assert table(staff)["Median, Ada"] == ["9", "4", "so far 1", "–", "90%", "90%"]
    assert "<s>4</s>" in staff.page("gradebook")
    assert "9 of 10 = 90%" in ada.page("my_grades")


def test_an_extension_keeps_work_out_of_the_total(homework, student, staff, pass_deadline):
    homework.extensions.create(enrolment=student, due_at=homework.due_at + timedelta(days=2))
    pass_deadline(homework)
    assert table(staff)["Median, Ada"] == ["–", "–"]


def test_nothing_gives_a_mark_away_before_its_release(
    exam, sit, student, staff, ada, pass_deadline
):
    def what_ada_could_see():
        return ada.page("my_grades").split("<main")[1], staff.csv("lms_csv", "canvas")

    sit(student, "0.5")
    pass_deadline(exam)
    with_full_marks = what_ada_could_see()
    assert table(staff)["Median, Ada"] == ["10", "–"]
    assert staff.grades()["ada"]["Not yet in the total"] == "Exam"
    student.scores.update(points=3, earned=3)
    assert what_ada_could_see() == with_full_marks
    release(exam)
    assert "<b>30%</b>" in ada.page("my_grades")


def test_a_new_assignment_joins_the_category_of_its_kind(course, homework, assign, staff):
    category = course.categories.create(name="Weekly", weight=1)
    Placement.objects.create(assignment=homework, category=category)
    assign("half", slug="second")
    assign("half", slug="final", kind=Kind.EXAM)
    assert [column.title for column in staff.get("gradebook").context["uncounted"]] == ["Final"]


def test_search_sorting_and_the_section_filter(course, homework, enrol, staff):
    morning = course.sections.create(name="Morning")
    for name, points in [("Zorn", 5), ("Álvarez", 12), ("Bayes", None)]:
        student = enrol(name, last_name=name)
        student.scores.create(assignment=homework, points=points or 0, earned=points)
    student.sections.add(morning)
    assert list(table(staff)) == ["Álvarez", "Bayes", "Zorn"]
    assert list(table(staff, sort=f"a{homework.pk}")) == ["Zorn", "Álvarez", "Bayes"]
    assert list(table(staff, sort=f"-a{homework.pk}")) == ["Álvarez", "Zorn", "Bayes"]
    assert list(table(staff, q="ALVA")) == ["Álvarez"]
    assert list(table(staff, section=morning.pk)) == ["Bayes"]


def test_an_assistant_reaches_only_their_sections(course, half, student, enrol, staff):
    half.answer("3")
    staff.post("student_work", student.pk, "homework", rule="EX", reason="A private matter")
    assistant = Visitor(enrol("ta", Role.ASSISTANT))
    course.sections.create(name="Morning").enrolments.add(assistant.enrolment, enrol("ben"))
    assert list(table(assistant)) == list(assistant.grades()) == ["ben"]
    assert len(assistant.csv("submissions_csv")) == 1
    assert "private" not in assistant.page("history")
    assert assistant.get("student_grades", student.pk).status_code == 404
    assert assistant.get("queue_case", half.variant.pk, "number").status_code == 404


def test_staff_who_try_a_problem_are_not_listed(homework, instructor, open_sheet, staff):
    open_sheet(homework, 2, instructor).answer("0.5")
    assert list(staff.grades()) == ["ada"]


def test_a_name_stays_text_in_the_page(enrol, staff):
    enrol("eve", first_name="<b>Zoë")
    assert "&lt;b&gt;Zoë" in staff.page("gradebook")


def test_a_cell_shows_the_exact_problem_and_every_answer(waiting_times, student, staff):
    typed = ["1/(", "xbar", "n/sum(x)"]
    for text in typed:
        waiting_times.answer(text, "estimator")
    page = staff.page("student_work", student.pk, "homework")
    assert all(value.strip() in page for value in waiting_times.problem.data_text.split(","))
    assert all(f"<code>{text}</code>" in page for text in typed)
    assert "has not opened this problem" in page
    assert student.variants.count() == 1


def test_a_cell_shows_the_picture_that_was_fitted_by_hand(assign, open_sheet, student, staff):
    open_sheet(assign("by-hand")).post("answer", "maximize", theta="0.0321")
    page = staff.page("student_work", student.pk, "homework")
    assert "<likelihood-picture" in page
    assert 'value="0.0321"' in page


@pytest.mark.parametrize(
    "route", ["gradebook", "gradebook_csv", "submissions_csv", "exports", "queue", "history"]
)
def test_queries_do_not_grow_with_the_class(route, homework, enrol, open_sheet, staff):
    def queries_after_adding(*names):
        for student in map(enrol, names):
            sheet = open_sheet(homework, 2, student)
            sheet.answer("3")
            Visitor(student).post("second_look", sheet.variant.pk, "number", message="Why?")
            staff.post("student_work", student.pk, "homework", rule="EX", reason="Ill")
        with CaptureQueriesContext(connection) as queries:
            staff.page(route)
        return len(queries)

    assert queries_after_adding("a") == queries_after_adding("b", "c", "d")


def test_a_fault_in_the_grader_is_no_zero(fault, homework, staff, pass_deadline):
    pass_deadline(homework)
    assert "Your answer is saved" in fault
    assert table(staff)["Median, Ada"] == ["Waiting", "–"]
    assert staff.grades()["ada"]["Homework (20)"] == "waiting"


def test_a_waiting_answer_counts_once_graded_even_after_the_deadline(
    fault, homework, student, staff, pass_deadline
):
    pass_deadline(homework)
    staff.post("grade_again", student.pk, "homework")
    assert table(staff)["Median, Ada"] == ["10", "50%"]


@pytest.mark.parametrize(
    ("possible", "credit", "written"),
    [("10", "0.33333333", "3.33"), ("1", "0.125", "0.13"), ("100", "1", "100"), ("5", "0", "0")],
)
def test_points_round_half_up_to_hundredths(possible, credit, written):
    assert format_points(points_earned(Decimal(possible), Decimal(credit))) == written


def test_no_more_work_falls_due_in_an_archived_course(assign, student, staff, ada, time_machine):
    done = assign("half", slug="done", due_at=timezone.now() - timedelta(hours=1))
    student.scores.create(assignment=done, points=9, earned=9)
    assign("square", slug="never-set")
    staff.post("course_archive")
    time_machine.move_to(timezone.now() + timedelta(days=2))
    assert table(staff)["Median, Ada"] == ["9", "–", "90%"]
    assert "<b>90%</b>" in ada.page("my_grades")
    staff.post("course_archive", reopen="")
    assert table(staff)["Median, Ada"] == ["9", "Missing", "45%"]
