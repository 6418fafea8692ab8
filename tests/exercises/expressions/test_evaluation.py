import math
from decimal import Decimal
from random import Random

import numpy as np
import pytest

from exercises.checking import Case, Trials
from exercises.expressions import WIDE, Call, Scope, Symbol, evaluate, evaluate_wide, parse
from exercises.expressions.evaluation import evaluate_batch
from exercises.expressions.functions import FUNCTIONS
from exercises.expressions.scaled import SCALED

from .trees import SCOPE, random_tree

SAMPLE = (3.0, -1.0, 4.0, 2.0)


def in_scaled(tree, values, sample=()):
    with np.errstate(all="ignore"):
        batch = Trials([[Case(values, tuple(sample))]]).scaled_batch
        return SCALED.to_doubles(evaluate_batch(tree, batch)).item()


ARITHMETICS = [evaluate, evaluate_wide, in_scaled]


@pytest.mark.parametrize("arithmetic", ARITHMETICS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(x)", 8),
        ("prod(x)", -24),
        ("median(x)", 2.5),
        ("var(x)", 14 / 3),
        ("X_(2) + 10 X_2", -8),
        ("sum(i*x_i, i = 2..n-1)", 10),
        ("sum_{i<j} x_i x_j", 17),
        ("prod(x_i, i = 5..n)", 1),
        ("max(x_i, i = 5..n)", math.nan),
        ("median(log(x))", math.nan),
        ("X_5", math.nan),
        ("X_(n/3)", math.nan),
        ("0*log(0)", 0),
        ("0^0", 1),
        ("0*log(-1)", math.nan),
        ("log(-1)^0", math.nan),
        ("ind(log(-1) < 0)", math.nan),
        ("ind(1 < 0)*log(-1)", 0),
        ("where(1 < 0, log(-1), 2)", 2),
        ("log(0)", -math.inf),
        ("-1/0", -math.inf),
        ("inf - inf", math.nan),
        ("(-2)^3", -8),
        ("(-8)^(1/3)", math.nan),
        ("choose(3, 5)", 0),
    ],
)
def test_conventions(arithmetic, text, expected):
    value = arithmetic(parse(text, Scope(sample=True)), {}, SAMPLE)
    assert float(value) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_is_the_same_in_every_arithmetic(name):
    random, names = Random(name), "abc"[: FUNCTIONS[name].arity]
    tree = Call(name, tuple(map(Symbol, names)))
    for _ in range(60):
        values = {v: random.choice([0, 1, 2, -1, 7, 0.5, -2.5, 3.7, math.nan]) for v in names}
        first, *others = (float(arithmetic(tree, values)) for arithmetic in ARITHMETICS)
        if name != "digamma" or values["a"]:  # SciPy gives its pole at 0 a sign.
            assert others == pytest.approx([first] * 2, nan_ok=True), values


def test_scaled_numbers_match_doubles_on_random_trees():
    values = {"theta": 0.71, "mu0": -1.37, "p": 0.29, "theta_star": 2.13}
    for seed in range(300):
        tree = random_tree(Random(seed), 3)
        expected = evaluate(tree, values, (0.31, 1.93, 0.83))
        if 1e-9 < abs(expected) < 1e9:
            assert in_scaled(tree, values, (0.31, 1.93, 0.83)) == pytest.approx(expected), seed


def test_scaled_numbers_hold_what_doubles_cannot():
    tree = parse("log(prod(exp(-1000 x^2)) * 500! + 0.1^99999)", SCOPE)
    assert in_scaled(tree, {}, SAMPLE) == pytest.approx(-30000 + math.lgamma(501))


@pytest.mark.parametrize("text", ["theta*p + 8", "theta*p + sum(x)"])
def test_values_broadcast(text):
    values = {"theta": np.array([[1.0], [2.0]]), "p": np.array([1, 10])}
    sample = SAMPLE if "x" in text else ()
    assert evaluate(parse(text, SCOPE), values, sample).tolist() == [[9, 18], [10, 28]]


def test_wide_boundaries_are_exact():
    tree = parse("3*(p/3) >= p and 3*(p/3) <= p", SCOPE)
    assert all(evaluate_wide(tree, {"p": Decimal(k) / 100}) == 1 for k in range(1, 1001))


def test_more_digits_on_request():
    tree = parse("(Phi(p) + 10^-300) - Phi(p)", SCOPE)
    assert evaluate_wide(tree, {"p": 1}) == 0
    assert WIDE.nstr(evaluate_wide(tree, {"p": 1}, digits=400), 5) == "1.0e-300"
