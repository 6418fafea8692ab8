"""Faults that users of other graders have reported, in the words of their reports."""

import pytest

from exercises import Exercise
from exercises.verification import verify
from tests.exercises.problems import EXPONENTIAL, data, drawn, part, pose, text, verdict


@pytest.mark.parametrize(
    ("key", "right", "wrong"), [("1.00002", "1.0000", "1.0001"), ("1.00008", "1.0001", "1.0000")]
)
def test_trailing_and_inner_zeros_are_significant(key, right, wrong):
    problem = pose(part("number", 'prompt = "?"', f'key = "{key}"', "digits = 5"))
    assert [verdict(problem, "number", each) for each in (right, wrong)] == ["correct", "incorrect"]


def test_a_pasted_minus_ln_and_a_bare_subscript_are_read_as_meant():
    problem = pose(EXPONENTIAL, data(1.1, 2.4), part("log-likelihood"))
    name = problem.study.setting.model.names[0]
    answer = f"n ln({name}) − {name}(X1 + X2 + ... + Xn)"
    assert verdict(problem, "log-likelihood", answer) == "correct"


def test_every_known_mistake_fails_on_a_thousand_seeds():
    exercise = Exercise.parse(text(EXPONENTIAL, drawn(6, theta=1), part("estimate")))
    assert verify(exercise, seeds=1000) == []
