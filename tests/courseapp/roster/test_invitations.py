import csv
import io
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.courses.models import Course, Role
from tests.courseapp.roster.conftest import PASSWORD, link_in, register, signs_in


def owner(place):
    place.refresh_from_db()
    return place.user and place.user.username


def downloaded(office):
    text = office.post("invitations_links").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_a_downloaded_link_works_once(office, place):
    link = link_in(downloaded(office)[0]["Link"])
    assert "Priya Raman" in Client().get(link).text  # as a mail scanner would
    assert "Assignments" in register(link, "priya").response.text
    assert register(link, "thief").response.status_code == 404
    assert owner(place) == "priya"
    assert signs_in("Priya")
    assert downloaded(office) == []


def test_the_download_is_stable_holds_no_staff_and_no_formula(office, course):
    course.enrolments.create(last_name="=1+1")
    course.enrolments.create(last_name="Helper", role=Role.ASSISTANT)
    rows = downloaded(office)
    assert [row["Last name"] for row in rows] == ["'=1+1"]
    assert downloaded(office) == rows


def test_a_link_adds_a_course_to_an_existing_account(office, place, enrol):
    other = enrol("priya", course=Course.objects.create(title="Algebra"))
    other.client.post(office.link_to(place))
    assert owner(place) == "priya"


def test_a_member_cannot_spend_a_link(office, place, student):
    link = office.link_to(place)
    for client in (office.client, student.client):
        assert "already" in client.post(link).text
    assert Client().get(link).status_code == 200


@pytest.mark.parametrize(
    "fields", [{"username": "TEACHER"}, {"password": "password"}, {"password_again": "x"}]
)
def test_a_refused_account_leaves_the_link(office, place, fields):
    link = office.link_to(place)
    assert "errorlist" in register(link, **{"username": "priya", **fields}).response.text
    register(link, "priya")
    assert owner(place) == "priya"


def test_a_link_lapses(office, place):
    replaced, link = office.link_to(place), office.link_to(place)
    assert Client().get(replaced).status_code == 404
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert Client().get(link).status_code == 404
    office.post("person_drop", place.pk)
    assert Client().get(link).status_code == 404


def test_promotion_cancels_a_students_link(office, place):
    link = office.link_to(place)
    office.post("person", place.pk, last_name="Raman", role="assistant", time_factor=1)
    assert Client().get(link).status_code == 404


def test_a_mailed_invitation_proves_its_address(office, place, inbox):
    office.post("invitations_mail")
    office.post("invitations_mail")
    (letter,) = inbox()
    link = link_in(letter.body)
    assert (letter.to, letter.subject) == ([place.email], "Your place in Statistics")
    assert link not in office.client.get(office.url("person", place.pk)).text
    assert link not in downloaded(office)[0]["Link"]
    register(link, "priya", email="PRaman@example.edu")
    assert signs_in(place.email)


def test_correcting_an_address_cancels_its_invitation(office, place, inbox):
    office.post("invitations_mail")
    office.post("person", place.pk, email="right@example.edu", role="student", time_factor=1)
    assert Client().get(link_in(inbox()[0].body)).status_code == 404


def test_a_link_that_staff_have_seen_proves_no_address(office, place, inbox):
    register(office.link_to(place), "impostor", email=place.email)
    assert User.objects.get(username="impostor").email == ""


def test_a_passed_on_invitation_plants_no_address(office, place, inbox):
    """Else an instructor could mail it to themselves, and later reset the student's password."""
    office.post("invitations_mail")
    link = link_in(inbox()[0].body)
    register(link, "priya", email="own@example.org")
    assert User.objects.get(username="priya").email == ""
    assert inbox()[-1].to == ["own@example.org"]


def test_letting_a_student_back_in_opens_no_other_course(office, student, half):
    half.answer_rightly("number")
    student.user.set_password(PASSWORD)
    student.user.save()
    algebra = Course.objects.create(title="Algebra")
    elsewhere = algebra.enrolments.create(user=student.user)
    link = office.link_to(student)
    assert "taken" in register(link, "ada", "another story").response.text
    holder = register(link, "ada2", "another story")
    assert "Correct" in holder.get(half.url).text
    assert holder.get(reverse("course", args=[algebra.pk])).status_code == 404
    assert owner(elsewhere) == "ada"
    assert signs_in("ada")


def test_a_student_with_one_course_keeps_their_username(office, student, half):
    before = student.user.pk
    holder = register(office.link_to(student), "ada")
    assert holder.get(half.url).status_code == 200
    assert User.objects.get(username="ada").pk != before
    assert student.client.get(half.url).status_code == 302


def test_letting_a_colleague_back_in_gives_none_of_their_rights(office, student):
    User.objects.filter(username="ada").update(is_superuser=True)
    holder = register(office.link_to(student), "ada2")
    assert holder.get(reverse("teachers")).status_code == 403
    assert User.objects.get(username="ada").is_active


def test_editing_the_roster_redirects_no_reset(office, student, inbox):
    office.post("person", student.pk, email="mine@example.edu", role="student", time_factor=1)
    Client().post(reverse("account_reset_password"), {"email": "mine@example.edu"})
    assert inbox() == []


def apply(link, username, **details):
    return register(link, username, **{"first_name": "Priya", "last_name": "Raman", **details})


def test_the_join_link_admits_on_the_instructors_word(office):
    applicant = apply(office.join_link(), "priya")
    assert "asked to join" in applicant.response.text
    assert applicant.get(office.url("course")).status_code == 404
    office.post("applications", claim=[each.key for each in office.claims()])
    assert applicant.get(office.url("course")).status_code == 200


def test_the_join_link_can_be_replaced_and_turned_off(office):
    first, second = office.join_link(), office.join_link()
    assert [Client().get(link).status_code for link in (first, second)] == [404, 200]
    office.post("join_link", close="")
    assert Client().get(second).status_code == 404


def test_typing_a_classmates_details_takes_no_place(office, place):
    apply(office.join_link(), "thief", student_id="123", email=place.email)
    assert owner(place) is None
    page = office.client.get(office.url("invitations")).text
    assert "Takes the place of Priya Raman" in page
    assert " checked>" not in page


def test_a_contested_place_goes_to_one_chosen_request(office, place):
    link = office.join_link()
    for username in ("thief", "priya"):
        apply(link, username, student_id="00123")
    thief, priya = office.claims()
    office.post("applications", claim=[thief.key, priya.key])
    assert owner(place) is None
    office.post("applications", claim=priya.key)
    office.post("applications", claim=thief.key)
    assert owner(place) == "priya"


def test_the_join_link_never_gives_a_staff_place(office, course):
    staff = course.enrolments.create(student_id="9", role=Role.INSTRUCTOR)
    apply(office.join_link(), "thief", student_id="9")
    office.post("applications", claim=office.claims()[0].key)
    assert owner(staff) is None


def test_joining_before_the_import_takes_no_place_unseen(office):
    apply(office.join_link(), "thief", student_id="00123")
    office.post("applications", claim=office.claims()[0].key)
    preview = office.preview("ID,Name\n00123,Priya Raman")
    assert "Joined by link as thief" in preview.text
    assert "Nothing was imported" in office.confirm(preview).text
    assert "1 changed" in office.confirm(preview, vouched="on").text


def test_a_confirmed_address_takes_its_own_place(office, place, inbox):
    link = office.join_link()
    thief, priya = (apply(link, name, email=place.email) for name in ("thief", "priya"))
    thiefs_letter, priyas_letter = (link_in(each.body) for each in inbox())
    assert priya.post(thiefs_letter).status_code == 404  # she is sent both
    assert owner(place) is None
    priya.post(priyas_letter)
    assert owner(place) == "priya"
    assert thief.get(office.url("course")).status_code == 404


def test_a_dropped_student_cannot_rejoin(office, student):
    office.post("person_drop", student.pk)
    page = student.client.post(office.join_link(), {"last_name": "Median"}, follow=True).text
    assert "You were dropped" in page
    assert office.claims() == []
