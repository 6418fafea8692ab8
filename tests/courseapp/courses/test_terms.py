from datetime import UTC, datetime

import pytest
from django.urls import reverse

from courseapp.accounts.models import User
from courseapp.courses.models import Course, Role
from tests.courseapp.roster.conftest import link_in, register

NEW = {"title": "Inference", "time_zone": "Asia/Tokyo", "term_starts": "2027-04-05"}


@pytest.fixture
def teacher(instructor):
    User.objects.filter(pk=instructor.user_id).update(is_teacher=True)
    return instructor


def post(enrolment, route, **fields):
    return enrolment.client.post(reverse(route, args=[enrolment.course_id]), fields, follow=True)


def test_an_administrator_says_who_may_create_a_course(client, db):
    client.force_login(User.objects.create_superuser("admin"))
    link = link_in(client.post(reverse("teachers"), follow=True).text)
    colleague = register(link, "colleague")
    colleague.post(reverse("course_new"), {**NEW, "content": "empty"})
    course = Course.objects.get()
    assert (course.time_zone, course.enrolments.get().role) == ("Asia/Tokyo", Role.INSTRUCTOR)
    assert not course.exercises.exists()
    assert client.get(reverse("course", args=[course.pk])).status_code == 404
    client.post(reverse("teachers"), {"withdraw": "colleague"})
    assert colleague.get(reverse("course_new")).status_code == 403


def test_teaching_one_course_gives_no_right_to_create_another(instructor):
    assert instructor.client.get(reverse("course_new")).status_code == 403
    assert post(instructor, "course_copy", title="Again", first_day="2027-09-01").status_code == 403


def test_the_bundled_course_is_dated_in_its_zone(teacher):
    teacher.client.post(reverse("course_new"), {**NEW, "content": "bundled"})
    course = Course.objects.get(title="Inference")
    assert course.lectures.exists()
    assert course.assignments.earliest("opens_at").opens_at == datetime(2027, 4, 4, 15, tzinfo=UTC)


def test_a_copy_keeps_local_times_and_leaves_people_behind(teacher, student, assign):
    def local(month, day):
        return datetime(2026, month, day, 18, tzinfo=teacher.course.zone)

    assign("half", opens_at=local(9, 7), due_at=local(9, 14))
    post(teacher, "course_copy", title="Winter", first_day="2026-11-02")
    copy = Course.objects.get(title="Winter")
    homework = copy.assignments.get()
    assert homework.due_at == local(11, 9)
    assert homework.items.get().exercise.versions.get().exercise.course == copy
    assert [each.user for each in copy.enrolments.all()] == [teacher.user]
    assert teacher.course.exercises.count() == 1


def test_an_archived_course_is_read_only_until_reopened(instructor, half):
    post(instructor, "course_archive")
    assert "archived" in half.page()
    assert "Nothing was changed" in half.answer_rightly("number")
    post(instructor, "course_archive", reopen="")
    half.answer_rightly("number")
    assert half.score == 10
