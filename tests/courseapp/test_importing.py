from datetime import UTC, date, datetime

import pytest
from django.urls import reverse

from courseapp.assignments.importing import import_content
from courseapp.library.publishing import publish_exercise
from exercises import AuthorError
from exercises.course import load_course
from tests.courseapp import bank

OUTLINE = """
title = "Small"
lectures = ["one"]

[[assignment]]
slug = "first"
title = "First"
kind = "quiz"
week = 2
attempts = 1
problems = [{ exercise = "half", points = 2.5 }]
"""


@pytest.fixture
def folder(tmp_path):
    files = {
        "course.toml": OUTLINE,
        "lectures/one.md": "# One\n\n:::{practice} half\n:::",
        "exercises/half.toml": bank.EXERCISES["half"],
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_deadlines_are_local_across_a_clock_change(course, folder, student):
    import_content(course, load_course(folder), term_starts=date(2023, 10, 16))
    quiz = course.assignments.get()
    assert quiz.opens_at == datetime(2023, 10, 22, 21, tzinfo=UTC)
    assert quiz.due_at == datetime(2023, 10, 29, 21, 59, 59, tzinfo=UTC)
    assert "Sun 29 Oct, 23:59 EET" in student.client.get(reverse("course", args=[course.pk])).text


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("course.toml", '"half"', '"third"', "no exercises/third.toml"),
        ("course.toml", '["one"]', '["two"]', "two.md cannot be read"),
        ("course.toml", "week = 2", "week = 0", "assignment.1.week"),
        ("course.toml", "week = 2", "week =", "course.toml.*line 9"),
        ("lectures/one.md", "# One", "One", "one.md needs a title"),
        ("lectures/one.md", "half", "third", "one.md names third"),
    ],
)
def test_a_fault_in_the_folder_is_named(folder, file, old, new, message):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    with pytest.raises(AuthorError, match=message):
        load_course(folder)


def test_publishing_the_same_text_makes_no_new_version(course):
    for _ in range(2):
        exercise = publish_exercise(course, "half", bank.EXERCISES["half"])
    assert exercise.versions.count() == 1


def test_every_page_of_the_bundled_course_renders(course, instructor):
    content = load_course()
    import_content(course, content, date.today())
    for slug in content.lectures:
        assert instructor.client.get(reverse("lecture", args=[course.pk, slug])).status_code == 200
    for slug in content.exercises:
        instructor.client.get(reverse("practice_problem", args=[course.pk, slug]))
        variant = instructor.variants.filter(version__exercise__slug=slug).get()
        response = instructor.client.post(reverse("solution", args=[variant.pk]), follow=True)
        assert "Worked solution" in response.text
