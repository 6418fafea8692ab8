import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exercises import Model
from exercises.expressions import Call, Symbol, evaluate, to_text
from exercises.inference.algebra import simplify
from exercises.inference.calculus import differentiate, solve, sum_over_sample
from exercises.inference.formulas import formula, number

POINT = {"a": 0.731, "b": -1.37}
TREES = st.recursive(
    st.sampled_from([Symbol("a"), Symbol("b"), *map(number, (0, 1, 2, 0.5, -3))]),
    lambda inner: st.one_of(
        st.builds(
            Call, st.sampled_from(["add", "sub", "mul", "div", "pow"]), st.tuples(inner, inner)
        ),
        st.builds(Call, st.sampled_from(["neg", "log", "exp", "sqrt", "abs"]), st.tuples(inner)),
    ),
    max_leaves=10,
)


def is_tame(tree):
    inner = tree.arguments if isinstance(tree, Call) else ()
    return abs(evaluate(tree, POINT)) < 1e6 and all(map(is_tame, inner))


@given(TREES)
@settings(derandomize=True, max_examples=400, deadline=None)
def test_simplifying_keeps_the_value(tree):
    assume(is_tame(tree))
    assert evaluate(simplify(tree), POINT) == pytest.approx(evaluate(tree, POINT), 1e-8, 1e-7)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name}(a^2 + a)" for name in ("log", "exp", "sqrt", "sin", "cos", "tan", "atan")),
        *(f"{name}(2*a)" for name in ("gamma", "lgamma", "factorial", "Phi", "erf")),
        *("a^a", "b^2/a", "(a + b)^2", "abs(a*b)", "choose(5 + a, 2*a)", "max(a^2, b)"),
        *("min(a, 3*a^2)", "where(a > b, a^3, a)", "a*ind(a > 0)", "-a - b"),
    ],
)
def test_a_derivative_is_the_slope(text):
    tree = formula(text, POINT)
    ahead, behind = (evaluate(tree, POINT | {"a": POINT["a"] + h}) for h in (1e-6, -1e-6))
    assert evaluate(differentiate(tree, "a"), POINT) == pytest.approx((ahead - behind) / 2e-6, 1e-6)


@pytest.mark.parametrize("text", ["3*a + 1", "1/(1 + exp(-a))", "2 - sqrt(a)/4", "2^a", "log(a)^3"])
def test_solving_undoes_a_formula(text):
    tree = formula(text, ["a"])
    assert evaluate(solve(tree, "a", number(evaluate(tree, {"a": 1.7}))), {}) == pytest.approx(1.7)


@pytest.mark.parametrize("text", ["1e999999999*a", "((((((((9^16)^16)^16)^16)^16)^16)^16)^16)^16"])
def test_huge_numbers_are_left_unworked(text):
    assert len(to_text(simplify(formula(text, ["a"])))) < 600


def test_a_log_likelihood_prints_as_a_person_would_write_it():
    model = Model.parse("Exponential(rate=1/t)", {"t": "(0, inf)"})
    assert to_text(sum_over_sample(model.log_density)) == "-sum(x)/t - n*log(t)"


def test_the_log_of_two_negative_factors_is_defined():
    model = Model.from_density("-t^2 * x^(t - 1) * log(x)", "(0, 1)", {"t": "(0, inf)"})
    values = {"t": 2.0, "x": 0.3}
    assert evaluate(model.log_density, values) == pytest.approx(np.log(-4 * 0.3 * np.log(0.3)))
