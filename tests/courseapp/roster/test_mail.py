from datetime import timedelta
from smtplib import SMTPRecipientsRefused

import pytest
import time_machine
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import Letter, User
from tests.courseapp.roster.conftest import PASSWORD, link_in, signs_in

NEW = {"password1": "another story", "password2": "another story"}


@pytest.fixture
def ada(db):
    return User.objects.create_user("ada", "ada@example.org", PASSWORD)


def ask_for_reset(address):
    form = {"email": address}
    return Client().post(reverse("account_reset_password"), form, HTTP_HOST="localhost:666")


def test_a_password_can_be_reset_once(ada, inbox, client, settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    ask_for_reset("ADA@example.org")
    (letter,) = inbox()
    assert "https://stats.example.edu/account/reset/" in letter.body
    client.post(client.get(link_in(letter.body)).url, NEW)
    assert signs_in("ada", "another story")
    assert "no longer works" in Client().get(link_in(letter.body), follow=True).text
    assert Letter.objects.get().body == ""


def test_a_reset_does_not_tell_who_has_an_account(ada, inbox):
    assert ask_for_reset("nobody@example.org").url == ask_for_reset(ada.email).url
    assert len(inbox()) == 1


def test_without_mail_the_reset_page_says_whom_to_ask(client, db):
    assert "Ask your instructor" in client.get(reverse("account_reset_password")).text


def test_changing_an_address_takes_the_password_and_the_mailbox(ada, inbox, client):
    client.force_login(ada)
    for password in ("wrong", PASSWORD):
        client.post(reverse("account_address"), {"email": "new@example.org", "password": password})
    (letter,) = inbox()
    assert not signs_in("new@example.org")
    client.post(link_in(letter.body))
    assert signs_in("new@example.org")


def test_an_outage_is_shown_and_outlasted(office, place, inbox, monkeypatch):
    def refuse(self):
        raise ConnectionRefusedError("Connection refused")

    office.post("invitations_mail")
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "open", refuse)
        assert inbox() == []
    assert "Connection refused" in office.client.get(office.url("invitations")).text
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert len(inbox()) == 1


def test_one_bad_address_holds_up_no_other(office, inbox, monkeypatch):
    def send(self, letters, send=EmailBackend.send_messages):
        if letters[0].to == ["a@example.edu"]:
            raise SMTPRecipientsRefused({"a@example.edu": (550, b"No such user")})
        return send(self, letters)

    monkeypatch.setattr(EmailBackend, "send_messages", send)
    office.load("a@example.edu\nb@example.edu")
    office.post("invitations_mail")
    assert [letter.to for letter in inbox()] == [["b@example.edu"]]
