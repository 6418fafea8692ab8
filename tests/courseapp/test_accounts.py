import pytest
from django.test import Client
from django.urls import reverse

PASSWORD = "a likely story"


@pytest.fixture
def ada(student):
    student.user.email = "ada@example.org"
    student.user.set_password(PASSWORD)
    student.user.save()
    return student.user


def sign_in(client, login, password=PASSWORD, url="/account/sign-in/"):
    return client.post(url, {"login": login, "password": password}, follow=True)


@pytest.mark.parametrize("login", ["ada", "Ada", "ADA@example.org"])
def test_signing_in_leads_to_the_courses(client, ada, login):
    assert "Statistics" in sign_in(client, login).text


def test_guessing_locks_that_account_alone(client, ada):
    for _ in range(30):
        sign_in(client, "someone-else", "wrong")
    assert "Too many failed" in sign_in(client, "someone-else", "wrong").text
    assert "Statistics" in sign_in(client, "ada").text


def test_a_hall_can_sign_in_from_one_address(ada):
    assert all("Statistics" in sign_in(Client(), "ada").text for _ in range(40))


def test_a_password_can_be_changed(client, ada):
    sign_in(client, "ada")
    form = {"oldpassword": PASSWORD, "password1": "another story", "password2": "another story"}
    client.post(reverse("account_change_password"), form)
    assert "Statistics" in sign_in(Client(), "ada", "another story").text


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_a_forced_sign_in_keeps_the_answer(half, ada, headers):
    half.client.logout()
    response = half.post("answer", "number", headers=headers, value="3/6")
    url = response.headers.get("HX-Redirect") or response.url
    page = sign_in(half.client, "ada", url=url).text
    assert 'value="3/6"' in page
    assert "not submitted" in page
    assert half.attempts_used == 0


def test_an_outdated_form_hands_back_its_text_but_no_password(db):
    form = {"value": "3/6", "password": PASSWORD}
    response = Client(enforce_csrf_checks=True).post(reverse("account_login"), form)
    assert response.status_code == 403
    assert "3/6" in response.text
    assert PASSWORD not in response.text
