"""One member of each family, beside the same distribution in SciPy."""

import numpy as np
from scipy import stats

from exercises.inference.distribution import draw_sample
from exercises.inference.fitting import standard_model

MEMBERS = {
    "bernoulli": ({"p": 0.3}, lambda p: stats.bernoulli(p)),
    "binomial": ({"p": 0.3}, lambda p: stats.binom(12, p)),
    "geometric": ({"p": 0.3}, lambda p: stats.geom(p)),
    "poisson": ({"rate": 3.5}, lambda rate: stats.poisson(rate)),
    "normal": ({"mu": -2, "sigma": 1.5}, lambda mu, sigma: stats.norm(mu, sigma)),
    "uniform": ({"low": -1, "high": 4}, lambda low, high: stats.uniform(low, high - low)),
    "exponential": ({"rate": 2.5}, lambda rate: stats.expon(scale=1 / rate)),
    "laplace": ({"loc": 3, "scale": 2}, lambda loc, scale: stats.laplace(loc, scale)),
    "pareto": ({"scale": 2, "shape": 3}, lambda scale, shape: stats.pareto(shape, scale=scale)),
    "rayleigh": ({"sigma": 2.5}, lambda sigma: stats.rayleigh(scale=sigma)),
    "lognormal": ({"mu": 1, "sigma": 0.6}, lambda mu, sigma: stats.lognorm(sigma, 0, np.exp(mu))),
    "gamma": ({"shape": 2.5, "rate": 3}, lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
    "weibull": (
        {"shape": 1.7, "scale": 4},
        lambda shape, scale: stats.weibull_min(shape, 0, scale),
    ),
    "cauchy": ({"loc": 5, "scale": 2}, lambda loc, scale: stats.cauchy(loc, scale)),
}


def member(family, size, seed=0):
    """The family's model, a point of it, and a sample drawn there."""
    model = standard_model(family, (("trials", 12),) if family == "binomial" else ())
    truth = MEMBERS[family][0]
    return model, truth, draw_sample(model, truth, size, np.random.default_rng(seed))


def in_scipy(family, point):
    return MEMBERS[family][1](**point)


def scipy_log_density(family, point, x):
    frozen = in_scipy(family, point)
    return frozen.logpmf(x) if hasattr(frozen.dist, "logpmf") else frozen.logpdf(x)
