import numpy as np
import pytest
from scipy import optimize, stats

from exercises import AuthorError, Model, fit

REAL, POSITIVE = "(-inf, inf)", "(0, inf)"


def estimates(declaration, parameters, data):
    return fit(Model.parse(declaration, parameters), data).estimates


def test_arbuthnots_christenings():
    """Arbuthnot (1710), Philosophical Transactions 27."""
    assert fit("bernoulli", [0, 1], [453841, 484382]).estimates == {"p": 484382 / 938223}


def test_rutherford_and_geigers_scintillations():
    """Rutherford and Geiger (1910), Philosophical Magazine 20."""
    counts = [57, 203, 383, 525, 532, 408, 273, 139, 45, 27, 10, 4, 0, 1, 1]
    assert fit("Poisson", range(15), counts).estimates["rate"] == pytest.approx(3.87155, abs=5e-6)


def test_counts_too_large_to_spell_out():
    assert fit("bernoulli", [0, 1], [3e12, 1e12]).estimates == pytest.approx({"p": 0.25}, 1e-12)


def test_a_small_spread_far_from_zero_does_not_cancel():
    found = fit("normal", [1e7 + 0.1, 1e7 + 0.3], [500, 500]).estimates
    assert found == pytest.approx({"mu": 1e7 + 0.2, "sigma": 0.1}, rel=1e-8)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_the_search_works_at_any_scale(scale):
    data = np.array([0.8, 1.9, 2.4, 3.3, 7.1])
    shape, _, size = stats.gamma.fit(data, floc=0)
    expected = {"shape": shape, "rate": 1 / (size * scale)}
    assert fit("gamma", data * scale).estimates == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("family", "data", "expected"),
    [
        ("bernoulli", [1, 1, 1], {"p": 1}),
        ("bernoulli", [0, 0], {"p": 0}),
        ("poisson", [0, 0, 0], {"rate": 0}),
        ("geometric", [1, 1], {"p": 1}),
        ("uniform", [2, 5, 3], {"low": 2, "high": 5}),
    ],
)
def test_a_maximum_on_a_boundary(family, data, expected):
    assert fit(family, data).estimates == expected


def test_a_constrained_mean_stops_at_its_closed_end():
    assert estimates("Normal(mean=t, sd=1)", {"t": "[0, inf)"}, [-1, -2, 0.5]) == {"t": 0}


def test_the_better_piece_of_a_union_wins():
    space = {"t": "(-inf, -1] U [2, inf)"}
    assert estimates("Normal(mean=t, sd=1)", space, [0.4, 0.8]) == {"t": 2}


def test_a_scaled_uniform_reaches_its_maximum_despite_rounding():
    for cents in range(1, 1001):
        found = estimates("Uniform(low=0, high=3*t)", {"t": POSITIVE}, [0, cents / 100])
        assert found == {"t": cents / 100 / 3}


def test_a_corner_that_runs_along_no_axis():
    found = estimates("Uniform(low=m - h, high=m + h)", {"m": REAL, "h": POSITIVE}, [1, 2.5, 8])
    assert found == pytest.approx({"m": 4.5, "h": 3.5}, rel=1e-9)


def test_a_shifted_exponential():
    model = Model.from_density("r*exp(-r*(x - a))", "[a, inf)", {"a": REAL, "r": POSITIVE})
    assert fit(model, [-3, -1, 4]).estimates == pytest.approx({"a": -3, "r": 1 / 3}, rel=1e-11)


def test_cancellation_at_a_far_end_is_not_taken_for_a_peak():
    model = Model.from_density("t^x / (x! * (exp(t) - 1))", "{1, 2, ...}", {"t": POSITIVE})
    rate = fit(model, [1, 2, 2, 5]).estimates["t"]
    assert rate / (1 - np.exp(-rate)) == pytest.approx(2.5, rel=1e-10)


def test_every_maximizer_of_a_sliding_uniform_is_reported():
    found = fit(Model.parse("Uniform(low=t, high=t + 1)", {"t": REAL}), [70.01, 70.5, 70.99])
    assert not found.unique
    assert found.maximizers["t"][0] == pytest.approx((69.99, 70.01), abs=1e-11)


def test_mirror_image_peaks_are_ties():
    found = fit(Model.parse("Normal(mean=t^2, sd=1)", {"t": REAL}), [3, 5])
    assert sorted(low for low, _ in found.maximizers["t"]) == pytest.approx([-2, 2])


def test_a_level_ridge_has_a_maximum_that_is_not_unique():
    found = fit(Model.parse("Normal(mean=a + b, sd=1)", {"a": REAL, "b": REAL}), [3, 5, 7])
    assert found.on_ridge
    assert sum(found.estimates.values()) == pytest.approx(5, abs=1e-5)


def test_two_cauchy_observations_are_fitted_by_a_whole_semicircle():
    found = fit("cauchy", [1, 5])
    assert not found.unique
    assert np.hypot(found.estimates["loc"] - 3, found.estimates["scale"]) == pytest.approx(2, 1e-5)


def test_a_large_sample_is_fitted_exactly():
    data = np.random.default_rng(0).gamma(2, 3, 20_000)
    shape, _, scale = stats.gamma.fit(data, floc=0)
    assert fit("gamma", data).estimates == pytest.approx({"shape": shape, "rate": 1 / scale}, 1e-9)


def test_the_highest_of_a_cauchys_peaks_is_found():
    rng = np.random.default_rng(0)
    for _ in range(25):
        data = rng.uniform(-30, 30, 6)
        grid = np.linspace(-30, 30, 30001)[:, None]
        best = stats.cauchy.logpdf(data, grid).sum(axis=1).max()
        assert fit("cauchy", data, fixed={"scale": 1}).log_likelihood >= best - 1e-12


@pytest.mark.parametrize(
    ("model", "data", "reason"),
    [
        ("normal", [2.1, 2.1, 2.1], "without bound"),
        ("laplace", [2.1, 2.1], "without bound|scale tends to 0"),
        ("uniform", [2.1, 2.1], "without bound"),
        ("gamma", [2.1, 2.1], "no maximum"),
        ("exponential", [0, 0], "no maximum"),
        ("exponential", [1, -1], "No value"),
        ("poisson", [1, 2.5], "No value"),
        (Model.parse("Bernoulli(p=t)", {"t": "(0, 1)"}), [1, 1], "t tends to 1"),
        (Model.parse("Bernoulli(p=1/(1 + exp(-t)))", {"t": REAL}), [1, 1], "t tends to inf"),
        (Model.parse("Normal(mean=t, sd=1)", {"t": POSITIVE}), [-1, 0.5], "t tends to 0"),
        (Model.parse("Uniform(low=t, high=t + 1)", {"t": REAL}), [0, 2], "No value"),
        (Model.parse("Uniform(low=2, high=t)", {"t": REAL}), [1, 2, 5], "No value"),
        (Model.from_density("1/t", "(0, t)", {"t": POSITIVE}), [1, 2], "leaves out"),
    ],
)
def test_it_says_when_there_is_no_maximum(model, data, reason):
    found = fit(model, data)
    assert (found.exists, found.estimates) == (False, {})
    assert any(words in found.reason for words in reason.split("|"))


def least_squares_ed50(doses, responses):
    """By another route: the other parameters are linear. None if the best is at an end."""

    def residual(log_ed50):
        shape = doses / (doses + np.exp(log_ed50))
        return np.var(responses) * (1 - np.corrcoef(shape, responses)[0, 1] ** 2)

    grid = np.linspace(-9, 16, 251)
    best = np.argmin([residual(place) for place in grid])
    if best in (0, len(grid) - 1):
        return None
    return np.exp(optimize.minimize_scalar(residual, bracket=grid[best - 1 : best + 2]).x)


@pytest.mark.parametrize("levels", [[0, 10, 30, 90], [5, 10, 20, 40, 80]])
def test_noisy_emax_fits_and_their_absence_agree_with_least_squares(levels):
    doses, rng, outcomes = np.repeat(levels, 2), np.random.default_rng(0), set()
    for _ in range(25):
        responses = rng.normal(10 + 40 * doses / (doses + 25), 9)
        expected = least_squares_ed50(doses, responses)
        found = fit("emax", responses, design={"D": doses}).estimates.get("ED50")
        assert found == (expected and pytest.approx(expected, rel=1e-4))
        outcomes.add(found is None)
    assert outcomes == {True, False}


def test_a_local_peak_does_not_hide_a_higher_supremum():
    doses, rng = np.repeat([0, 10, 30, 90], 2), np.random.default_rng(5)
    samples = [
        rng.normal(10 + 40 * doses / (doses + 22.5), rng.choice([2, 9, 15])) for _ in range(120)
    ]
    runaways = [sample for sample in samples if least_squares_ed50(doses, sample) is None]
    assert runaways
    assert not any(fit("emax", sample, design={"D": doses}).exists for sample in runaways)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("zipf", [1]), "no family"),
        (("normal", []), "one or more finite"),
        (("normal", [1, np.nan]), "one or more finite"),
        (("normal", ["one", "two"]), "one or more finite"),
        (("poisson", [1, 2], [3]), "one count"),
        (("poisson", [1, 2], [3, -1]), "one count"),
        (("binomial", [1, 2]), "trials must be a known"),
        (("normal", [1, 2], None, {"rate": 1}), "no rate"),
        (("normal", [1, 2], None, {"sigma": -1}), "sd must"),
        (("emax", [1, 2]), "needs doses"),
        (("emax", [1, 2], None, None, {"D": [1]}), "one value for each"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(AuthorError, match=message):
        fit(*arguments)
