import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from courseapp.authoring.locating import in_text
from courseapp.authoring.recipe_form import FIRST_RECIPE
from courseapp.courses.models import Role
from courseapp.library.publishing import publish_exercise
from exercises import AuthorError, Exercise
from exercises.course import load_course
from tests.courseapp import bank
from tests.courseapp.authoring.conftest import Tab, picture

HALF = bank.EXERCISES["half"]


def test_the_form_publishes_an_exercise_that_students_cannot_yet_see(open_tab, course, student):
    tab = open_tab()
    tab.save(**FIRST_RECIPE | {"title": "Bus waits"})
    assert tab.publish().stage == "published"
    url = reverse("practice_problem", args=[course.pk, "bus-waits"])
    assert "Bus waits" not in student.client.get(reverse("practice", args=[course.pk])).text
    assert student.client.get(url).status_code != 200
    again = open_tab(edit="bus-waits")
    assert again.draft.in_form
    again.publish(is_offered="on")
    assert student.client.get(url).status_code == 200
    assert course.exercises.get().versions.count() == 1


def test_a_wrong_key_is_refused_with_a_sample(open_tab, course):
    tab = open_tab()
    tab.save(**FIRST_RECIPE | {"key0": "(n - 1)/sum(x)", "asks": ["estimator"]})
    assert tab.publish().stage == "refused"
    assert re.search(r"Its MLE</a>: .*On the sample \d", tab.client.get(tab.url).text)
    assert not course.exercises.exists()


def test_the_preview_grades_and_shows_keys_on_request(open_tab):
    tab = open_tab()
    assert 'class="key"' not in tab.preview().text
    assert 'class="key"' in tab.preview(keys="on").text
    assert tab.preview(seed=1).text != tab.preview().text
    for answer, verdict in {"1/xbar": "correct", "xbar": "incorrect", "1/(": "invalid"}.items():
        tries = json.dumps([["estimator", {"value": answer}]])
        assert f"feedback {verdict}" in tab.preview(tries=tries).text


def test_a_faulty_form_is_kept_and_its_field_is_named(open_tab):
    tab = open_tab()
    tab.save(**FIRST_RECIPE | {"constants": "c 3", "story": "Long thought"})
    assert 'href="#id_constants"' in tab.preview().text
    assert "Long thought" in tab.client.get(tab.url).text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("decimals = 2", "decimals = 99"),
        ('ask = "estimate"', 'ask = "guess"'),
        ("[model]", "[model"),
    ],
)
def test_a_fault_in_the_text_has_its_line(open_tab, old, new):
    text = open_tab().draft.text.replace(old, new)
    with pytest.raises(AuthorError) as fault:
        Exercise.parse(text)
    assert text.split("\n")[in_text(str(fault.value), text).line - 1] == new


def test_two_people_in_one_draft_both_keep_their_text(open_tab, enrol, course):
    first = open_tab(genre="lecture")
    second = Tab(enrol("colleague", Role.INSTRUCTOR).client, first.url)
    first.save(text="# Mine")
    assert "Someone else" in second.save(text="# Theirs")["notice"]
    second.save(text="# Theirs, longer")
    assert sorted(course.drafts.values_list("text", flat=True)) == ["# Mine", "# Theirs, longer"]


def test_discarding_takes_nothing_from_someone_who_is_typing(open_tab, course):
    tab = open_tab(genre="lecture")
    assert "Drafts" not in tab.client.post(tab.url, {"do": "discard"}, follow=True).text
    tab.save(text="# Still here")
    assert "Still here" in tab.client.get(reverse("content", args=[course.pk])).text


def test_an_edit_does_not_undo_another_unseen(open_tab, course):
    exercise = publish_exercise(course, "half", HALF)
    tab = open_tab(edit="half")
    tab.save(text=HALF + "# mine\n")
    publish_exercise(course, "half", HALF + "# theirs\n")
    assert tab.publish() is None
    page = tab.client.get(tab.url).text
    assert "-# theirs" in page
    tab.publish(replaces=re.search(r'name="replaces" value="(\w+)"', page)[1])
    assert exercise.versions.latest().text.endswith("# mine\n")


def test_students_keep_their_version_and_a_regrade_is_offered(open_tab, half, course):
    tab = open_tab(edit="half")
    tab.save(text=HALF + "# edited\n")
    page = tab.client.get(reverse("publication", args=[course.pk, tab.publish().pk])).text
    half.variant.refresh_from_db()
    assert half.variant.version.number == 1
    assert half.variant.version.exercise.versions.count() == 2
    assert reverse("regrade_new", args=[course.pk, "homework", 2]) in page


def test_a_copy_leaves_the_original(open_tab, course):
    publish_exercise(course, "half", HALF)
    open_tab(copy="half").publish()
    original, copy = course.exercises.order_by("pk")
    assert (copy.title, copy.is_offered) == (f"{original.title} (copy)", False)
    assert original.versions.get().text == HALF


def upload(instructor, name, data):
    url = reverse("image_new", args=[instructor.course_id])
    return instructor.client.post(url, {"file": SimpleUploadedFile(name, data)}).json()


def test_a_lecture_shows_an_uploaded_image(open_tab, instructor, student, course):
    tab = open_tab(genre="lecture")
    tab.save(text="# Plots\n\n![A plot](../images/my-plot.png)")
    assert "my-plot.png. Add the image" in tab.publish().remarks[0]
    assert upload(instructor, "My plot.jpg", picture()) == {"source": "../images/my-plot.png"}
    assert upload(instructor, "My plot.png", picture(colour="blue"))["source"].endswith("-2.png")
    assert tab.publish().stage == "published"
    served = student.client.get(reverse("image", args=[course.pk, "my-plot.png"]))
    assert (served.content, served["Content-Type"]) == (picture(), "image/png")


@pytest.mark.parametrize("data", [b"", b"<svg/>", picture()[:60], picture("BMP")])
def test_what_is_not_an_image_is_refused(instructor, course, data):
    assert "not a whole PNG" in upload(instructor, "plot.png", data)["fault"]
    assert not course.images.exists()


@pytest.mark.parametrize(
    ("query", "slugs"),
    [
        ({"q": "PRUSSIAN horse"}, ["horse-kicks"]),
        ({"family": "Uniform"}, ["uniform-mle"]),
        ({"family": "Uniform", "q": "horse"}, []),
        ({"topic": "none such"}, []),
    ],
)
def test_searching_the_bank(instructor, course, query, slugs):
    content = load_course()
    for slug in ("horse-kicks", "uniform-mle"):
        publish_exercise(course, slug, content.exercises[slug])
    page = instructor.client.get(reverse("content", args=[course.pk]), query)
    assert [entry.exercise.slug for entry in page.context["entries"]] == slugs
