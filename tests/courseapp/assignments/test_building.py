"""Making an assignment from the pages."""

from datetime import UTC, datetime

import pytest
from django.urls import reverse

from courseapp.assignments.models import Release, Submission
from courseapp.library.publishing import publish_exercise, publish_lecture
from tests.courseapp import bank
from tests.courseapp.assignments.conftest import url_of


def submit_settings(staff, url, **changes):
    """The form as the page fills it in, with these changes."""
    form = staff.client.get(url).context["form"]
    fields = {field.name: field.value() for field in form} | changes
    fields = {name: value for name, value in fields.items() if value is not None}
    return staff.client.post(url, fields, follow=True)


@pytest.fixture
def create(instructor, course):
    def create(kind="homework", **changes):
        url = f"{reverse('assignment_new', args=[course.pk])}?kind={kind}"
        return submit_settings(instructor, url, **{"title": "First"} | changes)

    return create


@pytest.fixture
def build(instructor):
    def build(assignment, **fields):
        url = url_of("assignment_problems", assignment)
        forms = [form for form, _ in instructor.client.get(url).context["slots"]]
        shown = {field.html_name: field.value() for form in forms for field in form}
        return instructor.client.post(url, shown | fields, follow=True).text

    return build


def contents(assignment):
    return list(assignment.items.values_list("position", "exercise__slug", "points"))


def test_an_assignment_is_built_and_then_published(create, build, course, instructor, student):
    ids = {slug: publish_exercise(course, slug, text).pk for slug, text in bank.EXERCISES.items()}
    create(due_at="2030-03-08T23:59")
    homework = course.assignments.get()
    assert homework.due_at == datetime(2030, 3, 8, 21, 59, 59, tzinfo=UTC)
    publish = url_of("assignment_publish", homework)
    assert "Add a problem" in instructor.client.post(publish, follow=True).text
    build(homework, add="each", exercises=[ids["half"]], points="2.5")
    pool = [ids["primes"], ids["square"], ids["by-hand"]]
    assert "10.5 points for each" in build(homework, add="pool", exercises=pool, points=4, pick=2)
    assert student.client.get(url_of("assignment", homework)).status_code == 404
    instructor.client.post(publish)
    assert len(student.client.get(url_of("assignment", homework)).context["problems"]) == 3


def test_an_exams_defaults_hold_everything_back(create, course):
    create("exam")
    exam = course.assignments.get()
    assert {exam.verdicts, exam.scores_shown, exam.solutions} == {Release.HELD}
    assert (exam.time_limit, exam.is_published) == (90, False)


def test_a_title_may_be_used_twice_and_need_not_be_latin(create, course):
    for title in ("First", "First", "试"):
        create(title=title)
    assert {each.slug for each in course.assignments.all()} == {"first", "first-2", "homework"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"due_at": "2030-03-01T12:00"}, "after it opens"),
        ({"closes_at": "2030-03-05T12:00"}, "cannot close before"),
        ({"late_penalty": 10}, "how long late work is taken"),
        ({"closes_at": "2030-04-05T12:00", "time_limit": 5}, "Late work is for"),
        ({"verdicts": "held"}, "give the verdicts away"),
        ({"solutions": "at_once"}, "Select a valid choice"),
        ({"room_code": "x"}, "A room code needs"),
        ({"attempts": 0}, "greater than or equal to 1"),
    ],
)
def test_settings_that_clash_are_named_and_the_text_kept(create, course, changes, message):
    page = create(**changes).text
    assert message in page
    assert 'value="First"' in page
    assert not course.assignments.exists()


def test_the_manner_is_fixed_once_students_have_begun(homework, half, instructor):
    half.answer("0.5")
    page = submit_settings(instructor, url_of("assignment_edit", homework), time_limit=5).text
    assert "Students have begun" in page


def test_order_and_points_change_and_scores_follow(homework, half, build):
    half.answer("0.5")
    item = half.variant.item_id
    build(homework, **{str(item): "up", f"{item}-points": "7"})
    assert contents(homework) == [(1, "half", 7), (2, "waiting-times", 10)]
    assert half.score == 7


def test_a_problem_with_students_work_cannot_be_removed(homework, half, build, instructor):
    half.answer("0.4")
    assert "Void it instead" in build(homework, **{str(half.variant.item_id): "remove"})
    assert (
        "cannot be deleted"
        in instructor.client.post(url_of("assignment_delete", homework), follow=True).text
    )
    assert len(contents(homework)) == 2


def test_what_staff_tried_out_blocks_nothing(homework, instructor, open_sheet, build, course):
    tried = open_sheet(homework, 1, instructor)
    tried.answer_rightly("estimator")
    build(homework, **{str(tried.variant.item_id): "remove"})
    assert contents(homework) == [(1, "half", 10)]
    instructor.client.post(url_of("assignment_delete", homework))
    assert not course.assignments.exists()
    assert Submission.objects.count() == 1


def test_a_running_exam_keeps_its_problems(exam, sit, build, course):
    sit(exam)
    primes = publish_exercise(course, "primes", bank.EXERCISES["primes"])
    assert "only its points" in build(exam, add="each", exercises=[primes.pk], points=1)


def test_a_pool_needs_a_choice(homework, build, course):
    primes = publish_exercise(course, "primes", bank.EXERCISES["primes"])
    assert "needs 2 or more" in build(homework, add="pool", exercises=[primes.pk], points=1, pick=1)


def test_the_builder_says_where_students_have_met_an_exercise(exam, homework, build, course):
    publish_lecture(course, "one", "# One\n\n:::{practice} half\n:::", 1)
    assert "Also in Homework · In lecture 1" in build(exam)
