import doctest
from decimal import Decimal
from pathlib import Path

import pytest

from exercises.checking import BadReferenceError, check_formula, check_number, checks

THETA = {"theta": (0.1, 0.9)}


@pytest.mark.parametrize(
    ("answer", "reference", "rtol", "verdict"),
    [
        ("1.001", "1", 1e-3, "correct"),
        ("0.999", 1, 1e-3, "correct"),
        ("1.0010000000000001", "1", 1e-3, "incorrect"),
        ("0.33", 0.3, 0.1, "correct"),
        ("1001/3000", "1/3", 1e-3, "correct"),
        ("0.1 + 0.2", Decimal("0.3"), 0, "correct"),
        ("0", "3.2e-18", 1e-3, "incorrect"),
        ("1e-300", "0", 1e-3, "incorrect"),
        ("sqrt(2)^2 - 2", "0", 1e-3, "correct"),
        ("inf", float("inf"), 1e-3, "correct"),
    ],
)
def test_the_edge_of_a_tolerance_is_inside_it(answer, reference, rtol, verdict):
    assert check_number(answer, reference, rtol).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "place", "words"),
    [
        ("1/(2*p)", "p", "This problem has no p. Did you mean θ?"),
        ("½·sum(𝑦)", "𝑦", "no y"),
        ("theta + 1/2n", "1/2n", "(1/2)*n or 1/(2n)"),
        ("1,234 theta", "1,234", "1234 or 1.234"),
        ("log(1 - theta", "(", "never closed"),
        ("(theta + 1]", "]", "does not match"),
        ("theta^", "^", "missing after ^"),
        ("θ² + xᵢ", "xᵢ", "outside any sum"),
        ("sqr(theta)", "sqr", "Did you mean sqrt?"),
        ("theta (1 - theta)^k", "k", "no k. Write it in terms of"),
        ("the sample mean + y", "y", "no y"),
        ("1/the sample variance", "the sample variance", "by n or by n - 1"),
        ("theta^1/2", "theta^1/2", "theta^(1/2) or (theta^1)/2"),
        ("sum(x - theta)^2", "sum(x - theta)^2", "(sum(x - theta))^2 or sum((x - theta)^2)"),
        ("n/θ2", "θ2", "θ^2 or θ*2"),
        ("E[x]", "E", "Work out this expectation"),
        ("xbar where xbar = max(x)", "xbar", "another meaning"),
        ("theta + const", "const", "needs all of its terms"),
    ],
)
def test_a_message_points_at_the_place(answer, place, words):
    result = check_formula(answer, "theta", THETA, "real")
    assert (result.verdict, answer[result.start : result.end]) == ("invalid", place)
    assert words in result.message


@pytest.mark.parametrize(
    "settings",
    [
        {"reference": "1/2theta", "variables": THETA},
        {"reference": "mean(x)"},
        {"reference": "log(-theta)", "variables": THETA},
        {"reference": "theta", "variables": {"theta": (1, 0)}},
        {"reference": "theta", "variables": THETA, "up_to_constant": ["mu"]},
        {"reference": "n", "variables": {"n": (1, 2)}, "sample": "real"},
        {"reference": "mean(x)", "sample": "integers"},
    ],
)
def test_a_bad_formula_reference_is_the_authors_error(settings):
    with pytest.raises(BadReferenceError):
        check_formula("", **settings)


@pytest.mark.parametrize(("reference", "rtol"), [("1/0", 0.1), ("theta", 0.1), ("1", -1)])
def test_a_bad_number_reference_is_the_authors_error(reference, rtol):
    with pytest.raises(BadReferenceError):
        check_number("1", reference, rtol)


def test_an_internal_fault_is_not_a_wrong_answer(monkeypatch):
    monkeypatch.setattr(checks, "agree", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        check_formula("theta", "theta", THETA)


def test_the_examples_in_the_docs_hold():
    path = Path(__file__).parents[3] / "docs" / "checker.md"
    failed, attempted = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed
