import re

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from courseapp.accounts.mail import send_letters

PASSWORD = "a likely story"


class Office:
    """An instructor at the People pages."""

    def __init__(self, instructor):
        self.client, self.course = instructor.client, instructor.course

    def url(self, route, *args):
        return reverse(route, args=[self.course.pk, *args])

    def post(self, route, *args, **fields):
        return self.client.post(self.url(route, *args), fields, follow=True)

    def preview(self, roster):
        if isinstance(roster, str):
            return self.post("roster_upload", pasted=roster)
        return self.post("roster_upload", file=SimpleUploadedFile("roster", roster))

    def confirm(self, preview, **fields):
        url = f"{self.url('roster_preview')}?{preview.request['QUERY_STRING']}"
        fields["fingerprint"] = preview.context["plan"].fingerprint
        return self.client.post(url, fields, follow=True)

    def load(self, roster, **fields):
        return self.confirm(self.preview(roster), **fields)

    def link_to(self, place):
        return link_in(self.post("person_invite", place.pk).text)

    def join_link(self):
        return link_in(self.post("join_link").text)

    def claims(self):
        return self.client.get(self.url("invitations")).context["claims"]


def link_in(text):
    return re.search(r"https?://[\w.]+(/[^\s\"]+)", text)[1]


def register(link, username, password=PASSWORD, **fields):
    """A visitor who makes an account at this link. `response` is what they then see."""
    client = Client()
    form = {"username": username, "password": password, "password_again": password, **fields}
    client.response = client.post(link, form, follow=True)
    return client


def signs_in(login, password=PASSWORD):
    client = Client()
    client.post(reverse("account_login"), {"login": login, "password": password})
    return "_auth_user_id" in client.session


@pytest.fixture
def office(instructor):
    return Office(instructor)


@pytest.fixture
def place(course):
    details = {"email": "praman@example.edu", "student_id": "00123"}
    return course.enrolments.create(first_name="Priya", last_name="Raman", **details)


@pytest.fixture
def inbox(settings):
    """Turns mail on. Calling it delivers the outbox, and gives every letter so far."""
    settings.HAS_MAIL, settings.URL = True, "https://stats.example.edu"

    def deliver():
        while send_letters():
            pass
        return mail.outbox

    return deliver
