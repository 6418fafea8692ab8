"""The contract that every family keeps."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, stats

from exercises import fit
from exercises.expressions import evaluate
from exercises.inference import closed_forms
from exercises.inference.distribution import Distribution
from exercises.inference.families import FAMILIES
from exercises.inference.formulas import starred
from exercises.inference.likelihood import Likelihood
from exercises.inference.maximum import maximize
from tests.exercises.inference.members import in_scipy, member, scipy_log_density

TAILS = 0.5 * 0.1 ** np.arange(12)

pytestmark = pytest.mark.parametrize("family", FAMILIES)


def expectation(family, truth, function):
    frozen = in_scipy(family, truth)
    if hasattr(frozen.dist, "pmf"):
        x = np.arange(frozen.support()[0], frozen.isf(1e-14) + 1)
        return frozen.pmf(x) @ function(x)
    corners = np.unique([*frozen.ppf(TAILS), *frozen.isf(TAILS)])
    pieces = pairwise(corners)
    return sum(integrate.quad(lambda x: frozen.pdf(x) * function(x), *p)[0] for p in pieces)


def score_moment(family, name, power):
    model, truth, _ = member(family, size=1)
    score = model.scores[name]
    return expectation(family, truth, lambda x: evaluate(score, truth | {"x": x}) ** power)


def nearby(family, truth):
    """Another point whose support covers the truth's."""
    shrunk = {"pareto": "scale"}.get(family)
    return {name: value * (0.8 if name == shrunk else 1.2) for name, value in truth.items()}


def test_the_density_and_its_log_are_scipys(family):
    model, truth, x = member(family, size=50)
    expected = scipy_log_density(family, truth, x)
    np.testing.assert_allclose(evaluate(model.log_density, truth | {"x": x}), expected, rtol=1e-11)
    np.testing.assert_allclose(evaluate(model.density, truth | {"x": x}), np.exp(expected))


def test_the_support_is_scipys(family):
    model, truth, _ = member(family, size=1)
    bounds = model.support.bounds(truth)
    assert (bounds.low, bounds.high) == in_scipy(family, truth).support()


def test_samples_and_quadrature_have_scipys_distribution(family):
    model, truth, drawn = member(family, size=4000)
    distribution, frozen = Distribution(model, truth), in_scipy(family, truth)
    assert distribution.total == pytest.approx(1, abs=1e-6)
    by_quadrature = distribution.quantiles(np.random.default_rng(0).random(4000))
    for sample in (drawn, by_quadrature):
        assert (
            stats.ks_2samp(sample, frozen.rvs(4000, random_state=1), method="asymp").statistic
            < 0.04
        )


@pytest.mark.parametrize("size", [4, 15, 120])
def test_the_fit_agrees_with_the_search(family, size):
    for seed in range(3):
        model, truth, data = member(family, size, seed)
        found, searched = fit(model, data), maximize(Likelihood(model, data))
        assert found.estimates == pytest.approx(searched.estimates, rel=1e-9)
        assert found.log_likelihood >= scipy_log_density(family, truth, data).sum()


def test_the_kl_divergence_is_its_integral(family):
    model, truth, _ = member(family, size=1)
    other = nearby(family, truth)

    def ratio(x):
        return scipy_log_density(family, truth, x) - scipy_log_density(family, other, x)

    values = other | {starred(name): value for name, value in truth.items()}
    found = evaluate(closed_forms.kl_divergence(model), values)
    assert found == pytest.approx(expectation(family, truth, ratio), rel=1e-5)
    population = closed_forms.population_log_likelihood(model)
    assert evaluate(population, values | truth) - evaluate(population, values) == pytest.approx(
        found
    )


def test_each_fisher_information_is_the_variance_of_the_score(family):
    model, truth, _ = member(family, size=1)
    for name in set(truth) - model.support.symbols:
        assert score_moment(family, name, 1) == pytest.approx(0, abs=1e-6)
        if formula := closed_forms.fisher_information(model, name):
            assert evaluate(formula, truth) == pytest.approx(score_moment(family, name, 2), 1e-5)
