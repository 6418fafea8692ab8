from datetime import timedelta

import pytest
from django.urls import reverse

from courseapp.courses.models import Course, Role
from courseapp.library.publishing import publish_exercise, publish_lecture
from tests.courseapp import bank

STAFF_ONLY = {"gradebook", "gradebook_csv", "student_work"}
ACTIONS = {"answer", "preview", "hint", "solution", "redraw"}


@pytest.fixture
def urls(course, student, half):
    """An address for the main routes; test_routes.py tries them all."""
    publish_lecture(course, "one", "# One", 1)
    publish_exercise(course, "primes", bank.EXERCISES["primes"])
    arguments = {
        **dict.fromkeys(["course", "lectures", "practice"], (course.pk,)),
        **dict.fromkeys(["gradebook", "gradebook_csv"], (course.pk,)),
        **dict.fromkeys(["resume", "solution", "redraw"], (half.variant.pk,)),
        **dict.fromkeys(["answer", "preview"], (half.variant.pk, "number")),
        "hint": (half.variant.pk, "number", 1),
        "lecture": (course.pk, "one"),
        "practice_problem": (course.pk, "primes"),
        "assignment": (course.pk, "homework"),
        "problem": (course.pk, "homework", 1),
        "student_work": (course.pk, student.pk, "homework"),
    }
    return {name: reverse(name, args=args) for name, args in arguments.items()}


def statuses(client, urls):
    return {
        name: (client.post if name in ACTIONS else client.get)(url).status_code
        for name, url in urls.items()
    }


def test_signed_out_visitors_are_sent_to_sign_in(client, urls):
    assert "signed out" in client.post(urls.pop("preview")).text
    assert set(statuses(client, urls).values()) == {302}


def test_the_instructor_of_another_course_finds_nothing(enrol, urls):
    stranger = enrol("stranger", Role.INSTRUCTOR, Course.objects.create(title="Other"))
    assert set(statuses(stranger.client, urls).values()) == {404}


def test_a_classmate_reaches_neither_grades_nor_work(enrol, urls):
    assert statuses(enrol("ben").client, urls) == {
        name: 403 if name in STAFF_ONLY else 404 if name in {*ACTIONS, "resume"} else 200
        for name in urls
    }


@pytest.mark.parametrize("role", [Role.ASSISTANT, Role.INSTRUCTOR])
def test_staff_read_everything_but_cannot_answer_for_a_student(enrol, urls, role):
    assert statuses(enrol("staff", role).client, urls) == {
        name: 404 if name in {*ACTIONS, "resume"} else 200 for name in urls
    }


def test_staff_cannot_reach_another_courses_student_through_their_own(enrol, instructor, homework):
    outsider = enrol("outsider", course=Course.objects.create(title="Other"))
    url = reverse("student_work", args=[instructor.course_id, outsider.pk, "homework"])
    assert instructor.client.get(url).status_code == 404


def test_an_assignment_is_hidden_until_it_opens(student, instructor, homework, urls):
    homework.opens_at = homework.due_at - timedelta(hours=1)
    homework.save()
    hidden = {name: urls[name] for name in ("assignment", "problem", "answer", "preview", "hint")}
    assert set(statuses(student.client, hidden).values()) == {404}
    assert "Opens" in student.client.get(urls["course"]).text
    assert instructor.client.get(urls["problem"]).status_code == 200


def test_pages_allow_no_inline_script_and_are_not_cached(student, urls):
    headers = student.client.get(urls["problem"]).headers
    assert "script-src 'self';" in headers["Content-Security-Policy"] + ";"
    assert headers["Cache-Control"] == "no-store"
