"""Before its release, nothing gives away an exam's problems or marks."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse

from courseapp.assignments import sweeps
from courseapp.assignments.drawing import practice_variant
from courseapp.assignments.models import Release
from courseapp.library.publishing import publish_exercise, publish_lecture
from tests.courseapp import bank
from tests.courseapp.assignments.conftest import NINE, save, sweep, url_of
from tests.courseapp.student import Sheet

AUTOMATIC = dict.fromkeys(["verdicts", "scores_shown", "solutions"], Release.AFTER_CLOSING)


def everything_seen_by(student, exam):
    """Each page and action, less what differs between any two people."""
    course, client = exam.course_id, student.client
    pages = [
        reverse("home"),
        *(reverse(name, args=[course]) for name in ("course", "practice", "lectures")),
        reverse("lecture", args=[course, "one"]),
        reverse("practice_problem", args=[course, "half"]),
        *(url_of(name, exam) for name in ("assignment", "exam_clock")),
        url_of("problem", exam, 1),
    ]
    seen = [client.get(url, follow=True) for url in pages]
    for variant in student.variants.filter(item__position=1):
        sheet = Sheet(client, variant)
        seen.append(client.get(reverse("resume", args=[variant.pk]), follow=True))
        seen += [sheet.post(*each) for each in (["solution"], ["redraw"], ["hint", "number", 1])]
        seen += [sheet.post(each, "number", value="1/2") for each in ("preview", "answer", "save")]
    text = "\n".join(f"{response.status_code} {response.text}" for response in seen)
    text = re.sub(r'name="csrfmiddlewaretoken" value="\w+"|data-variants="[\d ]+"', "", text)
    return re.sub(r"(work/|part-|problem-)\d+", "", text).replace(student.user.username, "")


@pytest.fixture(autouse=True)
def lecture(course):
    publish_lecture(course, "one", "# One\n\n:::{practice} half\n:::", 1)


@pytest.mark.parametrize("hours", [-1, 0, 3])
def test_the_problems_are_nowhere_for_someone_who_has_not_started(exam, student, at, hours):
    sweeps.draw_ahead()
    at(hours=hours)
    seen = everything_seen_by(student, exam)
    assert not re.search("fair coin|Waiting times|squared mean|Try it", seen, re.IGNORECASE)


def test_the_problems_go_away_again_on_handing_in(exam, sit, student):
    sit(exam)
    student.client.post(url_of("exam_hand_in", exam))
    assert "fair coin" not in everything_seen_by(student, exam)


@pytest.mark.parametrize("stage", ["sitting", "handed in", "closed", "reopened"])
def test_right_and_wrong_look_exactly_alike(exam, sit, enrol, instructor, at, stage):
    students = {"0.5": enrol("xxrightxx"), "0.4": enrol("xxwrongxx")}
    replies = {
        save(sit(exam, student)[0], answer, _shown="number").text
        for answer, student in students.items()
    }
    assert len(replies) == 1
    at(minutes={"sitting": 5, "closed": 200}.get(stage, 70))
    sweep()
    if stage == "reopened":
        chosen = [each.pk for each in students.values()]
        fields = {"students": chosen, "minutes": 5, "reopen": ""}
        instructor.client.post(url_of("exam_time", exam), fields)
    right, wrong = (
        everything_seen_by(student, exam).replace(f'value="{answer}"', "")
        for answer, student in students.items()
    )
    assert right == wrong
    assert bank.FIRST_HINT not in right


@pytest.mark.parametrize("is_identifiable", [True, False])
def test_the_proof_follows_the_students_choice_alone(exam, course, sit, finish, is_identifiable):
    if is_identifiable:
        text = bank.EXERCISES["square"].replace("theta^2", "theta^3").replace("false", "true")
        publish_exercise(course, "square", text)
    square = sit(exam)[2]
    opened = save(square, "no", "identifiable", _shown="identifiable").json()["opened"]
    proof = re.search(r'name="_shown" value="([^"]+)"', opened)[1]
    names = re.findall(r'<input id="[^"]+" name="([^"]+)"', opened)
    assert (
        save(square, dict(zip(names, ["1", "-1"], strict=True)), proof).json()["note"] == "Saved."
    )
    reply = save(square, "yes", "identifiable", _shown=["identifiable", proof]).json()
    assert reply["closed"] == [proof]
    save(square, "no", "identifiable")
    finish(exam)
    assert square.score == (0 if is_identifiable else 10)
    assert "Worked solution" in square.post("solution").text


def test_an_unpublished_exam_is_unseen_but_already_holds_its_problems(set_exam, student, course):
    exam = set_exam("half", is_published=False, title="Surprise")
    seen = everything_seen_by(student, exam)
    assert not re.search("Surprise|fair coin", seen)


def test_old_practice_does_not_name_what_is_now_withheld(student, course, set_exam):
    variant = practice_variant(student, publish_exercise(course, "half", bank.EXERCISES["half"]))
    set_exam("half")
    assert student.client.get(reverse("resume", args=[variant.pk])).status_code == 404


def test_release_shows_the_marks(exam, sit, finish, student):
    half, *_ = sit(exam)
    save(half, "0.5")
    finish(exam)
    assert "10 of 30" in student.client.get(url_of("assignment", exam)).text
    assert "Correct" in half.page()


def test_scores_can_come_out_without_the_problems(exam, sit, at, student, instructor):
    save(sit(exam)[0], "0.5")
    at(hours=3)
    sweep()
    instructor.client.post(url_of("assignment_release", exam), {"release": "scores_shown"})
    seen = everything_seen_by(student, exam)
    assert "10 of 30" in seen
    assert "fair coin" not in seen


@pytest.mark.parametrize("reason", ["extension", "section", "accommodation", "added time"])
def test_release_waits_for_the_last_student(set_exam, sit, at, student, enrol, course, reason):
    exam, last = set_exam("half", **AUTOMATIC), enrol("last")
    save(sit(exam)[0], "0.5")
    until = NINE + timedelta(minutes=150)
    if reason == "extension":
        exam.extensions.create(enrolment=last, due_at=until)
    elif reason == "section":
        exam.extensions.create(section=last.sections.create(course=course, name="B"), due_at=until)
    elif reason == "accommodation":
        last.time_factor = Decimal("1.5")
        last.save()
    else:
        sit(exam, last)
        last.sittings.update(added_time=timedelta(minutes=90))
    for minutes, is_out in ((150, False), (151, True)):
        at(minutes=minutes)
        sweep()
        seen = everything_seen_by(student, exam)
        assert ("10 of 10" in seen, "fair coin" in seen) == (is_out, is_out)


def test_releasing_early_does_not_jump_the_queue(exam, sit, student, instructor):
    save(sit(exam)[0], "0.5")
    student.client.post(url_of("exam_hand_in", exam))
    sweep()
    fields = {"release": ["verdicts", "scores_shown", "solutions"]}
    instructor.client.post(url_of("assignment_release", exam), fields)
    assert not re.search("10 of 30|fair coin", everything_seen_by(student, exam))


def test_a_homework_solution_waits_for_the_last_extension(homework, half, enrol, at):
    homework.extensions.create(enrolment=enrol("ben"), due_at=NINE + timedelta(days=3))
    at(days=2)
    assert "Worked solution" not in half.post("solution").text
    at(days=3, seconds=1)
    assert "Worked solution" in half.post("solution").text


def test_homework_does_not_check_answers_for_someone_who_sits_its_exercise(
    half, waiting_times, set_exam, sit, student
):
    half.answer("0.4")
    sit(exam := set_exam("half"))
    page = student.client.get(half.url, follow=True).text
    assert "also in the exam" in page
    assert "Not right" not in page
    assert half.post("answer", "number", value="0.5").headers["HX-Redirect"] == half.url
    assert half.attempts_used == 1
    asking = reverse("second_look", args=[exam.course_id, half.variant.pk, "number"])
    assert student.client.get(asking).status_code == 404
    assert save(half, "0.45").status_code == 200
    assert "Submit" in waiting_times.page()

    student.client.post(url_of("exam_hand_in", exam))
    assert 'value="0.45"' in half.page()
    assert "Correct" in half.answer("0.5")


def test_a_classmates_sitting_pauses_nobody_else(half, set_exam, sit, enrol):
    sit(set_exam("half"), enrol("other"))
    assert "Correct" in half.answer("0.5")
