"""The pages' figures, against a calculation from the script that the students followed."""

import statistics
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from scipy import stats

from courseapp.assignments.answering import submit
from courseapp.assignments.drawing import graded_variant
from courseapp.assignments.models import Grade, Score
from courseapp.assignments.work import Work
from courseapp.courses.models import Role
from courseapp.library.publishing import publish_exercise
from tests.courseapp.gradebook.conftest import Visitor
from tests.courseapp.insights.conftest import part_page

OPENS = datetime(2026, 3, 25, 8, tzinfo=UTC)  # Helsinki's clocks go forward on the 29th
PARTS = [(1, "a"), (1, "b"), (2, "a"), (2, "b")]
RIGHT, SLIP, UNREADABLE = "7", "14", "7 +"
SEVENS = 'title = "Sevens"\nstatement = "Seven."\n' + "".join(
    f"""[[part]]
id = "{id}"
ask = "number"
prompt = "Seven?"
key = "7"
mistakes = [{{ answer = "14", name = "doubled", feedback = "Halve it." }}]
"""
    for id in "ab"
)


def tries(chance, skill):
    texts = []
    for wrong in chance.sample([SLIP, "1", "2"], 3):
        texts.append(RIGHT if chance.random() < skill else wrong)
        if texts[-1] == RIGHT or chance.random() < 0.2:
            break
    return texts


@pytest.fixture
def sevens(course, assign):
    homework = assign(opens_at=OPENS, due_at=OPENS + timedelta(days=8))
    for number in (1, 2):
        exercise = publish_exercise(course, f"sevens-{number}", SEVENS)
        homework.items.create(position=number, exercise=exercise, points=10)
    return homework


@pytest.fixture
def script(course, sevens):
    """By student: when they worked, and their attempts at each part that they tried."""
    chance, script = Random(1), {}
    sections = [course.sections.create(name=name) for name in "AB"]
    items = {item.position: item for item in sevens.items.all()}
    for n in range(36):
        student = course.enrolments.create(last_name=f"S{n:02}")
        student.sections.add(sections[n % 2])
        at, skill = OPENS + timedelta(hours=chance.uniform(1, 190)), chance.random()
        done = {part: tries(chance, skill) for part in PARTS[: chance.choice([0, 2, 3, 4, 4, 4])]}
        script[student] = at, done
        for (number, part), texts in done.items():
            work = Work(graded_variant(student, items[number]), at)
            for text in [UNREADABLE] * (n % 3 == 0) + texts:
                submit(work, part, {"value": text})
    return script


def test_scores_and_parts_agree_with_an_independent_calculation(script, staff):
    context = staff.get("insights_work", "homework").context
    papers = [done for _, done in script.values() if done]
    percents = [25 * sum(RIGHT in texts for texts in done.values()) for done in papers]
    scores = context["scores"]
    assert (scores.count, scores.mean) == (len(papers), pytest.approx(statistics.mean(percents)))
    assert scores.sd == pytest.approx(statistics.stdev(percents))
    assert scores.quartiles == statistics.quantiles(percents, method="inclusive")
    counts = stats.binned_statistic(percents, None, "count", bins=10, range=(0, 100)).statistic
    assert [each.students for each in scores.bins] == counts.tolist()

    shown = {(item.position, p.id): p for item, parts in context["problems"] for p in parts}
    for key in PARTS:
        own = [done for done in papers if key in done]
        at_once = [done[key][0] == RIGHT for done in own]
        rest = [statistics.mean(t[0] == RIGHT for k, t in d.items() if k != key) for d in own]
        part = shown[key]
        assert part.students == len(own)
        assert part.at_once == pytest.approx(100 * statistics.mean(at_once))
        assert part.in_the_end == pytest.approx(100 * statistics.mean(RIGHT in d[key] for d in own))
        assert part.attempts == pytest.approx(statistics.mean(len(done[key]) for done in own))
        assert part.mistaken == pytest.approx(100 * statistics.mean(SLIP in d[key] for d in own))
        expected = stats.pointbiserialr(at_once, rest).statistic if len(own) >= 20 else None
        assert part.discrimination == pytest.approx(expected)
    assert shown[1, "a"].discrimination > 0


def test_progress_is_counted_at_the_courses_midnights(script, staff, course):
    progress = staff.get("insights_work", "homework").context["progress"]
    midnights = [step.at.astimezone(course.zone) for step in progress.steps[1:-1]]
    assert [(at.day, at.hour) for at in midnights] == [(d, 0) for d in (*range(26, 32), 1, 2)]
    for step in progress.steps:
        by_then = [done for at, done in script.values() if done and at <= step.at]
        assert (step.started, step.finished) == (len(by_then), sum((2, "a") in d for d in by_then))
    absent = [student.pk for student, (_, done) in script.items() if not done]
    assert [person.pk for person in progress.absent] == absent != []


def test_mistakes_and_unreadable_inputs_agree_too(script, staff):
    context = part_page(staff, "a").context
    papers = [(n, done[1, "a"]) for n, (_, done) in enumerate(script.values()) if done]
    halves = [[texts for n, texts in papers if n % 2 == half] for half in (0, 1)]
    (mistake,) = context["mistakes"]
    assert (mistake.label, mistake.feedback) == ("doubled", "Halve it.")
    assert mistake.tally == (sum(SLIP in texts for _, texts in papers), len(papers))
    assert mistake.by_section == [(sum(SLIP in t for t in half), len(half)) for half in halves]
    for page in (context, staff.get("insights").context):
        (stumble,) = page["unreadable"].inputs
        assert (stumble.text, stumble.students) == (UNREADABLE, sum(n % 3 == 0 for n, _ in papers))


def test_a_students_term(answer, staff):
    answer(3, "max(x)/3")
    student = answer(3, "min(x)/3", "max(x)/3").enrolment
    answer(3, "x_1")
    term = staff.get("insights_student", student.pk).context["term"]
    (line,) = term.lines
    assert (line.percent, line.standing.mean) == (100, pytest.approx(200 / 3))
    assert term.topics == [("uniform", (1, 0, 100))]
    assert [label for label, _ in term.mistakes] == ["took the wrong end of the sample"]


def test_a_small_class_gets_a_note_in_place_of_a_figure(answer, staff):
    answer(3, "x_1")
    assert "Too few students to say" in staff.page("insights_work", "homework")


def test_staffs_credit_counts_and_the_excused_and_dropped_do_not(answer, staff, ceiling):
    marked, dropped, excused = answer(3, "x_1"), answer(3, "x_2"), answer(3)
    Grade.objects.filter(submission__variant=marked).update(staff_credit=Decimal(1))
    dropped.enrolment.is_dropped = True
    dropped.enrolment.save()
    Score.objects.create(
        enrolment=excused.enrolment, assignment=ceiling.assignment, is_excused=True
    )
    context = staff.get("insights_work", "homework").context
    ((_, (part,)),) = context["problems"]
    assert (part.students, part.at_once, context["scores"].count) == (1, 100, 1)
    assert context["progress"].absent == []


def test_an_assistant_sees_only_their_sections(answer, enrol, course):
    answer(3, "x_1 + 11", "11 +", section="A")
    answer(3, "x_1 + 987", "987 +", "min(x)/3", section="B")
    assistant = enrol("assistant", Role.ASSISTANT)
    assistant.sections.add(course.sections.get(name="A"))
    visitor = Visitor(assistant)
    page = part_page(visitor)
    assert "x_1 + 11" in page.text
    assert page.context["mistakes"] == []
    assert "987 +" not in page.text + visitor.page("insights")
    assert "+ 987" not in page.text
    assert visitor.get("insights_work", "homework").context["scores"].count == 1


def test_pages_open_before_there_is_anything_to_show(assign, staff, student):
    assign("half", opens_at=timezone.now() + timedelta(hours=1))
    assert "It opens on" in staff.page("insights_work", "homework")
    assert "Nobody has a graded answer" in staff.page("insights_part", "homework", 1, "number")
    assert "Not due" in staff.page("insights_student", student.pk)
    assert staff.get("insights_part", "homework", 1, "other").status_code == 404


def test_queries_do_not_grow_with_the_class(answer, staff):
    student = answer(3, "x_1", "min(x)/3", "1 +", section="A").enrolment
    pages = [
        ("insights",),
        ("insights_work", "homework"),
        ("insights_part", "homework", 1, "estimator"),
        ("insights_student", student.pk),
    ]

    def queries():
        part_page(staff)
        with CaptureQueriesContext(connection) as captured:
            for page in pages:
                staff.page(*page)
        return len(captured)

    few = queries()
    for n in range(2, 6):
        answer(n, f"x_1 + {n * n}", "min(x)", "2 +", section=f"S{n}")
    assert queries() == few
