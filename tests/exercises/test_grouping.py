from decimal import Decimal

import pytest

from exercises import Exercise
from exercises.expressions import to_text
from exercises.grouping import WrongAnswer, group, is_recognizable

EXERCISE = Exercise.parse("""
title = "A ceiling"
statement = "You observe @{sample}."
constants = { c = { choose = [2, 3, 4, 5] } }
model = { distribution = "Uniform(low=0, high=c*theta)", parameters = { theta = "(0, inf)" } }
sample = { size = 8, truth = { theta = 2 } }
part = [
  { ask = "estimator" }, { ask = "log-likelihood" }, { ask = "likelihood", up_to_factor = true },
]
""")


def part(c, id="estimator"):
    return next(p for p in EXERCISE.sheet("", (("c", Decimal(c)),)).parts if p.id == id)


def grouped(*answers, id="estimator"):
    """Each group's readings, and the places of its answers. An answer is (c, text)."""
    steps = group(WrongAnswer(n, n, part(c, id), {"value": t}) for n, (c, t) in enumerate(answers))
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return [([to_text(each) for each in g.readings], list(g.answers)) for g in end.value]


def test_spellings_of_one_formula_stand_together_and_the_largest_group_is_first():
    groups = grouped((3, "x_1"), (3, "sum(x^2)/n"), (4, "mean(x_i*x_i)"), (5, "(1/n) sum x_i^2"))
    assert [places for _, places in groups] == [[1, 2, 3], [0]]


def test_a_group_follows_each_students_constants():
    groups = grouped((3, "max(x)/6"), (2, "0.25*max(x)"), (5, "x_(n)/10"), (4, "max(x)/6"))
    assert groups[0] == (["max(x)/(2*c)"], [0, 1, 2])
    assert groups[1][1] == [3]


def test_a_number_that_is_the_same_for_all_is_no_constant():
    assert grouped((3, "3*max(x)"), (4, "3*max(x)"), (5, "max(x)*3")) == [(["3*max(x)"], [0, 1, 2])]


def test_an_answer_that_fits_two_groups_joins_the_larger():
    groups = grouped((2, "3*max(x)"), (3, "3*max(x)"), (4, "4*max(x)"), (5, "5*max(x)"))
    assert groups[0] == (["c*max(x)"], [1, 2, 3])
    assert groups[1][1] == [0]


def test_what_the_answers_cannot_settle_is_left_open():
    assert grouped((3, "3*max(x)"), (3, "max(x)*3")) == [(["3*max(x)", "c*max(x)"], [0, 1])]


@pytest.mark.parametrize("other", ["sqrt(abs(x_1 - 3))", "sqrt(x_1 - 3)*1.00000001", "log(-x_1)"])
def test_formulas_that_differ_anywhere_stay_apart(other):
    assert len(grouped((3, "sqrt(x_1 - 3)"), (3, other))) == 2


def test_a_part_that_forgives_a_constant_or_a_factor_groups_in_the_same_way():
    added = (2, "-2n log(theta)"), (3, "-2n log(3 theta) + 7"), (3, "-3n log(theta)")
    assert [places for _, places in grouped(*added, id="log-likelihood")] == [[0, 1], [2]]
    scaled = (2, "theta^(-2n)"), (3, "(3 theta)^(-2n)"), (3, "-theta^(-2n)")
    assert [places for _, places in grouped(*scaled, id="likelihood")] == [[0, 1], [2]]


def test_a_mistake_must_be_defined_wherever_the_key_is():
    assert is_recognizable("max(x)*log(c - 2)", part(4))
    assert not is_recognizable("max(x)*log(c - 3)", part(2))
    assert not is_recognizable("sqrt(x_1 - 3)", part(2))
