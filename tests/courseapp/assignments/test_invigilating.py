from decimal import Decimal

import pytest

from courseapp.courses.models import Role
from tests.courseapp.assignments.conftest import save, sweep, url_of
from tests.courseapp.assignments.test_exams import seconds_left, verdicts


def give_time(staff, exam, *students, **fields):
    chosen = [each.pk for each in students]
    fields = {"minutes": 10, "students": chosen, **fields}
    return staff.client.post(url_of("exam_time", exam), fields, follow=True).text


def test_staff_see_who_is_sitting_and_each_last_save(exam, sit, at, instructor, enrol):
    enrol("absent")
    half, *_ = sit(exam)
    at(minutes=7, seconds=8)
    save(half, "0.5")
    page = instructor.client.get(url_of("exam_hall", exam)).text
    assert "<td>Sitting</td><td>11:07:08</td><td>11:00:00</td><td>12:00:00</td>" in page
    assert "<td>Not started</td>" in page


def test_the_room_has_the_same_queries_for_any_class(
    exam, sit, enrol, instructor, django_assert_max_num_queries
):
    for number in range(15):
        sit(exam, enrol(f"s{number}"))
    with django_assert_max_num_queries(12):
        instructor.client.get(url_of("exam_hall", exam))


def test_a_room_code_is_needed_to_start_and_never_shown(exam, sit, instructor, student):
    instructor.client.post(url_of("exam_room_code", exam), {"room_code": "Blue 42"})
    assert sit(exam, room_code="red") == []
    page = student.client.get(url_of("assignment", exam)).text
    assert "not the room code" in page
    assert "Blue" not in page
    assert sit(exam, room_code=" blue42")


def test_guessing_the_room_code_is_slowed(set_exam, sit, at):
    exam = set_exam("half", room_code="10")
    assert not any(sit(exam, room_code=guess) for guess in range(11))
    at(minutes=2)
    assert sit(exam, room_code="10")


def test_time_is_added_for_one(exam, sit, at, student, enrol, instructor):
    other = enrol("ben")
    at(minutes=100)
    sit(exam)
    sit(exam, other)
    give_time(instructor, exam, student)
    assert (seconds_left(student, exam), seconds_left(other, exam)) == (30 * 60, 20 * 60)


def test_time_added_for_all_moves_the_closing_and_is_scaled(
    exam, sit, at, student, enrol, instructor
):
    slow = enrol("ben", time_factor=Decimal("1.5"))
    sit(exam, slow)
    give_time(instructor, exam, everyone="")
    assert seconds_left(slow, exam) == 105 * 60
    at(minutes=125)
    sit(exam)
    assert seconds_left(student, exam) == 5 * 60


@pytest.mark.parametrize("fields", [{"everyone": ""}, {}, {"reopen": ""}])
def test_an_assistant_reaches_only_their_own_sections(exam, sit, student, enrol, course, fields):
    assistant = enrol("ta", Role.ASSISTANT)
    assistant.sections.create(course=course, name="A")
    sit(exam)
    chosen = [] if "everyone" in fields else [student]
    assert "Ada" not in give_time(assistant, exam, *chosen, minutes=90, **fields)
    assert seconds_left(student, exam) == 60 * 60


def test_a_reopened_attempt_keeps_its_answers_and_the_new_ones_count(
    exam, sit, at, student, instructor
):
    half, times, _ = sit(exam)
    save(half, "0.5")
    save(times, "1/xbar", "estimator")
    at(hours=4)
    sweep()
    give_time(instructor, exam, student, reopen="")
    assert seconds_left(student, exam) == 10 * 60
    assert 'value="0.5"' in half.page()
    save(half, "0.4")
    at(hours=5)
    sweep()
    assert verdicts(half) == [("0.5", "unused"), ("0.4", "incorrect")]
    assert (verdicts(times), half.score) == ([("1/xbar", "correct")], 5)


def test_a_correction_reaches_those_who_are_sitting_and_have_the_problem(
    set_exam, sit, student, enrol, instructor
):
    exam = set_exam("half", "primes")
    exam.items.update(pool=1)
    (sheet,) = sit(exam)
    other = exam.items.exclude(pk=sheet.variant.item_id).get()
    for text, item in (("All <b>", ""), ("Mine", sheet.variant.item_id), ("Theirs", other.pk)):
        instructor.client.post(url_of("exam_hall", exam), {"text": text, "item": item})
    polled = student.client.get(url_of("exam_clock", exam)).json()["corrections"]
    for seen in (polled, sheet.page()):
        assert "All &lt;b&gt;" in seen
        assert "Correction to problem 1" in seen
        assert "Theirs" not in seen
    assert "All" not in enrol("ben").client.get(url_of("exam_clock", exam)).text
