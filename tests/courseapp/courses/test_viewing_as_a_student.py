from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from courseapp.assignments.drawing import graded_variant
from courseapp.courses.models import Course, Enrolment, Role
from tests.courseapp.student import Sheet


def switch(staff, **fields):
    url = reverse("view_as_student", args=[staff.course_id])
    return staff.client.post(url, fields, follow=True)


def status(staff, route, *args):
    return staff.client.get(reverse(route, args=[staff.course_id, *args])).status_code


@pytest.fixture
def viewer(instructor):
    assert "viewing as a test student" in switch(instructor).text
    return instructor


def test_staff_meet_a_students_limits_until_they_return(viewer, assign):
    now = timezone.now()
    assign("half", opens_at=now + timedelta(days=1), due_at=now + timedelta(days=2))
    assert (status(viewer, "gradebook"), status(viewer, "problem", "homework", 1)) == (403, 404)
    switch(viewer, stop="")
    assert (status(viewer, "gradebook"), status(viewer, "problem", "homework", 1)) == (200, 200)


def test_the_test_student_works_and_is_in_no_list(viewer, homework):
    variant = graded_variant(viewer.stand_ins.get(), homework.items.get(position=2))
    sheet = Sheet(viewer.client, variant)
    sheet.answer_rightly("number")
    assert sheet.score == 10
    assert not Enrolment.objects.graded_by(viewer).exists()
    switch(viewer, afresh="")
    assert "Correct" not in sheet.page()


def test_other_courses_go_on_as_before(viewer):
    algebra = Course.objects.create(title="Algebra")
    algebra.enrolments.create(user=viewer.user, role=Role.INSTRUCTOR)
    assert viewer.client.get(reverse("gradebook", args=[algebra.pk])).status_code == 200


def test_the_view_ends_with_the_role(viewer):
    Enrolment.objects.filter(pk=viewer.pk).update(is_dropped=True)
    assert status(viewer, "course") == 404
