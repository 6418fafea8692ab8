import tomllib

import pytest
from django.utils import timezone

from courseapp.assignments.answering import submit
from courseapp.assignments.models import Grade
from courseapp.assignments.work import Work
from courseapp.courses.models import Role
from courseapp.gradebook import regrading
from courseapp.gradebook.models import Regrade
from courseapp.insights import naming
from courseapp.insights.amending import amended
from courseapp.insights.groups import REST
from courseapp.insights.models import Naming
from courseapp.library.publishing import publish_exercise
from tests.courseapp.gradebook.conftest import Visitor
from tests.courseapp.insights.conftest import CEILING, part_page, settle

FEEDBACK = 'Divide by $@{c}$: \\theta is the "ceiling\'s" share.\nTry again.'
PLAIN = 'title = "T"\nstatement = "S"\n'
FORMULA = 'ask = "formula"\nprompt = "P"\nkey = "p"\nvariables = { p = [0, 1] }\n'


def name(staff, formula="c*max(x)", **fields):
    fields = {"name": "multiplied", "feedback": FEEDBACK, "percent": 40, **fields}
    return staff.post("insights_part", "homework", 1, "estimator", formula=formula, **fields)


def points(variant):
    return variant.enrolment.scores.get().points


def latest(item):
    return item.exercise.versions.latest()


def test_naming_a_group_credits_its_members_and_nobody_else(answer, staff, ceiling):
    members = [answer(2, "2*max(x)"), answer(3, "max(x)*3"), answer(5, "x_(n)/0.2")]
    other, right = answer(4, "3*max(x)"), answer(3, "3*max(x)", "max(x)/3")
    first, second = part_page(staff).context["groups"].shown
    assert (list(first.readings), first.tally, second.tally) == (["c*max(x)"], (4, 5), (1, 5))
    name(staff)
    context = part_page(staff).context
    assert [points(each) for each in (*members, other, right)] == [4, 4, 4, 0, 10]
    grade = Grade.objects.get(submission__variant=members[1])
    assert grade.message == FEEDBACK.replace("@{c}", "3")
    assert Grade.objects.get(submission__variant=other).mistake == ""
    assert [(each.label, each.tally) for each in context["mistakes"]] == [("multiplied", (4, 5))]
    assert [each.tally for each in context["groups"].shown] == [(1, 5)]
    assert latest(ceiling).text.startswith(CEILING)
    assert not Naming.objects.exists()
    assert points(answer(4, "4*max(x)")) == 4


def test_new_answers_are_grouped_after_a_rest(answer, staff, time_machine):
    answer(3, "x_1")
    part_page(staff)
    answer(4, "x_1")
    assert part_page(staff).context["groups"].shown[0].tally.students == 1
    time_machine.move_to(timezone.now() + REST)
    assert part_page(staff).context["groups"].shown[0].tally.students == 2


def test_the_instructor_says_whether_a_number_is_the_constant(answer, staff):
    answer(3, "3*max(x)")
    ((_, form),) = part_page(staff).context["rows"]
    assert str(form["formula"]).count('type="radio"') == 2
    assert "checked" not in str(form["formula"])


def test_two_namings_at_once_both_arrive(answer, staff, ceiling):
    one, other = answer(3, "3*max(x)"), answer(3, "x_1")
    name(staff)
    name(staff, "x_1", name="first", percent=10)
    settle()
    assert (points(one), points(other), latest(ceiling).number) == (4, 1, 3)


def test_a_double_click_names_it_once(answer, staff):
    answer(3, "3*max(x)")
    name(staff)
    assert "already being named" in name(staff).text
    assert Naming.objects.count() == 1


def test_an_edit_published_meanwhile_is_kept_and_waits_for_review(answer, staff, ceiling, course):
    variant = answer(3, "3*max(x)")
    name(staff)
    naming.sweep()
    edited = CEILING.replace("You observe", "Here are")
    publish_exercise(course, "ceiling", edited)
    assert "Review the regrade" in part_page(staff).text
    assert (points(variant), latest(ceiling).text) == (0, edited)
    staff.post("regrade", Regrade.objects.get().pk)
    settle()
    assert points(variant) == 4
    assert latest(ceiling).text.startswith(edited)


def test_an_undecided_regrade_is_not_discarded(answer, staff, ceiling, instructor):
    answer(3, "3*max(x)")
    theirs = regrading.propose(instructor, ceiling, CEILING + "weight = 2\n", "Theirs")
    name(staff)
    page = part_page(staff).text
    assert "Apply or discard it first" in page
    assert "Try again." in page
    assert Regrade.objects.get() == theirs


@pytest.mark.parametrize(
    ("formula", "why"), [("max(x)*sqrt(c - 3)", "undefined"), ("max(x)/c", "passes as right")]
)
def test_an_unsafe_mistake_is_not_published(answer, staff, ceiling, formula, why):
    answer(5, "x_1")
    name(staff, formula)
    assert why in part_page(staff).text
    assert (latest(ceiling).number, Regrade.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    "fields", [{"percent": 100}, {"name": "sign"}, {"formula": "1 +"}, {"formula": ""}]
)
def test_a_refused_form_keeps_its_text(answer, staff, fields):
    answer(3, "3*max(x)")
    page = name(staff, **fields)
    assert page.context["sent"].errors
    assert "Try again." in page.text
    assert not Naming.objects.exists()


def test_an_assistant_cannot_name_a_mistake(answer, enrol):
    answer(3, "3*max(x)")
    assistant = Visitor(enrol("assistant", Role.ASSISTANT))
    assert "Name this mistake" not in part_page(assistant).text
    assert name(assistant).status_code == 403


def test_students_text_stays_text(answer, staff):
    answer(3, "<img src=x>")
    assert "&lt;img src=x&gt;" in part_page(staff).text


def test_wrong_options_are_counted_whatever_their_order(assign, open_sheet, enrol, staff):
    homework = assign("primes")
    for n in range(3):
        sheet = open_sheet(homework, student=enrol(f"s{n}"))
        options = sheet.problem.questions()[0].form.options
        chosen = ",".join(each.value for each in options if each.text in ("24" if n else "3"))
        submit(Work(sheet.variant, timezone.now()), "choice", {"value": chosen})
    groups = part_page(staff, "choice").context["groups"].shown
    assert [(each.option, each.tally.students) for each in groups] == [("2; 4", 2), ("3", 1)]


@pytest.mark.parametrize(
    "parts",
    [
        f"[[part]]\n{FORMULA}# last\n\n[[part]]\nid = 'other'\n{FORMULA}",
        f"[[part]]\n{FORMULA}mistakes = [{{ answer = '2p', feedback = 'F' }}] # last\n",
        f"[[part]]\n{FORMULA}mistakes = [\n  {{ answer = '2p', feedback = 'F' }} # last\n]\n",
        f"[[part]]\n{FORMULA}[[part.mistakes]] # last\nanswer = '2p'\nfeedback = 'F'\n",
        f"[[part]]\n{FORMULA}[[part.hints]] # last\ntext = 'H'\n",
        f"[[part]]\n{FORMULA}# last\n[constants]\nk = 2\n[[part]]\nid = 'other'\n{FORMULA}",
        f"[[part]]\nsolution = '''\n[[part]]\n'''\n{FORMULA.rstrip()}",
        f"part = [{{ {', '.join(FORMULA.splitlines())} }}] # last\n",
    ],
)
def test_the_file_gains_the_mistake_and_nothing_else(parts):
    entry = {"name": "n", "answer": "3*p", "feedback": FEEDBACK.replace("@", ""), "credit": 0.07}
    new = Naming(part="formula", name="n", formula="3*p", feedback=entry["feedback"], percent=7)
    result, expected = amended(PLAIN + parts, new), tomllib.loads(PLAIN + parts)
    expected["part"][0].setdefault("mistakes", []).append(entry)
    assert tomllib.loads(result) == expected
    remaining = iter(result)
    assert all(character in remaining for character in PLAIN + parts)
