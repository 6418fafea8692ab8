from decimal import Decimal

import pytest

from exercises.parts.results import Attempt
from tests.exercises.problems import NORMAL, REAL, attempt, grade, model, part, pose, verdict


def choice(right, *lines, seed=0):
    options = ", ".join(f"{{ text = '{t}', correct = {str(t in right).lower()} }}" for t in "ABCDE")
    return pose(part("choice", 'prompt = "?"', f"options = [{options}]", *lines), seed=seed)


def values(problem, texts):
    return ",".join(o.value for o in problem.questions()[0].form.options if o.text in texts)


def sine(identifiable):
    space = "[0, 1]" if identifiable else REAL
    claim = f"identifiable = {str(identifiable).lower()}\n"
    return pose(model("Normal(mean=sin(t), sd=1)", t=space), claim, part("identifiable"))


def prove(a, b):
    return sine(False).grade("identifiable-witness", {"a-t": a, "b-t": b})


def test_credit_falls_with_each_try_to_nothing():
    problem = choice("A")
    tries = [attempt(problem, "choice", values(problem, text)) for text in "BCDE"]
    credits = [grade(problem, "choice", values(problem, "A"), tries[:k]).credit for k in range(5)]
    assert credits == [1, 0.75, 0.5, 0.25, 0]


def test_neither_order_nor_value_points_to_the_key():
    problems = [choice("A", seed=seed) for seed in range(40)]
    assert {problem.questions()[0].form.options[0].text for problem in problems} == set("ABCDE")
    assert len({values(problem, "A") for problem in problems}) == 40


def test_a_multiple_choice_needs_the_exact_set():
    problem = choice("AB", "multiple = true")
    verdicts = [verdict(problem, "choice", values(problem, t)) for t in ("AB", "A", "ABC", "")]
    assert verdicts == ["correct", "incorrect", "incorrect", "invalid"]


def test_a_single_choice_takes_one_listed_option():
    problem = choice("A")
    assert {verdict(problem, "choice", value) for value in (values(problem, "AB"), "0")} == {
        "invalid"
    }


def test_the_nuisance_parameters_are_those_not_of_interest():
    problem = pose(NORMAL, 'interest = ["mu"]\n', part("nuisance"))
    assert [verdict(problem, "nuisance", v) for v in ("sigma", "mu")] == ["correct", "incorrect"]


def test_nothing_shows_the_verdict_before_it_is_answered():
    assert sine(True).questions() == sine(False).questions()
    assert sine(True).questions()[0].attempts == 1


def test_yes_is_the_whole_problem_and_no_is_half_of_it():
    yes, no = attempt(sine(True), "identifiable", "yes"), attempt(sine(False), "identifiable", "no")
    assert (len(sine(True).questions([yes])), sine(True).credit([yes])) == (1, 1)
    assert (len(sine(False).questions([no])), sine(False).credit([no])) == (2, 0.5)
    assert sine(False).credit([no, Attempt("identifiable-witness", {}, Decimal(1))]) == 1


@pytest.mark.parametrize(("a", "b"), [("0", "2pi"), ("1", r"\pi - 1"), ("π/6", "5π/6")])
def test_any_valid_pair_is_a_proof(a, b):
    assert prove(a, b).verdict == "correct"


def test_a_near_miss_is_asked_for_exact_values():
    result = prove("0", "3.14159")
    assert (result.verdict, "exact" in result.message) == ("incorrect", True)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("0.5", "1/2"),
        ("", "1"),
        ("inf", "1"),
        ("9^9^9", "1"),
        ("1e999999999", "1"),
        ("gamma(0.3) + 10^-900", "1"),
    ],
)
def test_what_is_not_a_pair_of_points_costs_no_attempt(a, b):
    assert prove(a, b).verdict == "invalid"


@pytest.mark.parametrize(("said", "parts"), [("yes", 1), ("no", 2)])
def test_where_verdicts_are_withheld_the_proof_follows_the_answer_and_not_the_key(said, parts):
    answers = {"identifiable": {"value": said}}
    assert sine(True).blind_questions(answers) == sine(False).blind_questions(answers)
    assert len(sine(True).blind_questions(answers)) == parts
    assert sine(True).read("identifiable-witness", {"a-t": "0", "b-t": "1"}).readable


@pytest.mark.parametrize(
    ("identifiable", "said", "verdicts"),
    [(False, "no", ["correct"] * 2), (False, "yes", ["incorrect"]), (True, "no", ["incorrect"])],
)
def test_a_proof_is_graded_only_with_a_right_no(identifiable, said, verdicts):
    answers = {"identifiable": {"value": said}, "identifiable-witness": {"a-t": "0", "b-t": "pi"}}
    assert [r.verdict for r in sine(identifiable).grade_together(answers).values()] == verdicts
