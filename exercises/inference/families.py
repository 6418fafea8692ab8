"""The named distributions. A new family is one more entry in `FAMILIES`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

REAL, POSITIVE, UNIT = "(-inf, inf)", "(0, inf)", "[0, 1]"


@dataclass(frozen=True)
class Argument:
    name: str  # in a declaration: Normal(mean=...)
    symbol: str  # in the family's formulas, and in a fit's estimates
    domain: str
    estimator: str = ""  # its MLE, if the arguments that the formula names are known
    information: str = ""  # Fisher's, for one observation, with the other arguments known
    mistakes: Mapping[str, str] = field(default_factory=dict)  # name -> wrong estimator
    estimable: bool = True


@dataclass(frozen=True)
class Family:
    name: str
    latex: str  # with {0} and {1} for the arguments
    arguments: tuple[Argument, ...]
    density: str
    support: str
    # E log f(X) when X has the starred arguments, less any terms free of the unstarred ones.
    expected_log: str
    draw: Callable[..., Any]  # (rng, size, *arguments)
    divergence: str = ""  # KL from the starred arguments, if it is tidier than what follows above


def _standard_deviation(name: str, information: str, summand: str, divisor: str = "1") -> Argument:
    variance = f"mean({summand})/{divisor}"
    mistakes = {"n-1": f"sqrt(sum({summand})/({divisor}*(n - 1)))", "variance-for-sd": variance}
    return Argument(name, "sigma", POSITIVE, f"sqrt({variance})", information, mistakes)


_BERNOULLI_DIVERGENCE = "p_star*log(p_star/p) + (1 - p_star)*log((1 - p_star)/(1 - p))"
_NORMAL_DIVERGENCE = (
    "log(sigma/sigma_star) + sigma_star^2/(2*sigma^2) + (mu - mu_star)^2/(2*sigma^2) - 1/2"
)
_NORMAL_EXPECTED_LOG = "-log(sigma) - (sigma_star^2 + (mu - mu_star)^2)/(2*sigma^2)"

FAMILIES = {
    family.name.lower(): family
    for family in (
        Family(
            "Bernoulli",
            r"\mathrm{{Ber}}({0})",
            (Argument("p", "p", UNIT, "mean(x)", "1/(p*(1 - p))", {"failures": "1 - mean(x)"}),),
            density="p^x * (1 - p)^(1 - x)",
            support="{0, 1}",
            expected_log="p_star*log(p) + (1 - p_star)*log(1 - p)",
            draw=lambda rng, size, p: rng.binomial(1, p, size),
            divergence=_BERNOULLI_DIVERGENCE,
        ),
        Family(
            "Binomial",
            r"\mathrm{{Bin}}({0}, {1})",
            (
                Argument("trials", "trials", POSITIVE, estimable=False),
                Argument("p", "p", UNIT, "mean(x)/trials", "trials/(p*(1 - p))"),
            ),
            density="choose(trials, x) * p^x * (1 - p)^(trials - x)",
            support="{0, 1, ..., trials}",
            expected_log="trials*p_star*log(p) + trials*(1 - p_star)*log(1 - p)",
            draw=lambda rng, size, trials, p: rng.binomial(np.int64(trials), p, size),
            divergence=f"trials*({_BERNOULLI_DIVERGENCE})",
        ),
        Family(
            "Geometric",
            r"\mathrm{{Geom}}({0})",
            (
                Argument(
                    "p",
                    "p",
                    "(0, 1]",
                    "1/mean(x)",
                    "1/(p^2*(1 - p))",
                    {"mean-for-rate": "mean(x)", "counts-from-zero": "1/(1 + mean(x))"},
                ),
            ),
            density="p * (1 - p)^(x - 1)",
            support="{1, 2, ...}",
            expected_log="log(p) + (1/p_star - 1)*log(1 - p)",
            draw=lambda rng, size, p: rng.geometric(p, size),
            divergence="log(p_star/p) + (1/p_star - 1)*log((1 - p_star)/(1 - p))",
        ),
        Family(
            "Poisson",
            r"\mathrm{{Poisson}}({0})",
            (Argument("rate", "rate", "[0, inf)", "mean(x)", "1/rate"),),
            density="rate^x * exp(-rate) / factorial(x)",
            support="{0, 1, 2, ...}",
            expected_log="rate_star*log(rate) - rate",
            draw=lambda rng, size, rate: rng.poisson(rate, size),
            divergence="rate_star*log(rate_star/rate) + rate - rate_star",
        ),
        Family(
            "Normal",
            r"\mathcal{{N}}\left({0}, {variance}\right)",
            (
                Argument("mean", "mu", REAL, "mean(x)", "1/sigma^2"),
                _standard_deviation("sd", "2/sigma^2", "(x - mu)^2"),
            ),
            density="1/(sigma*sqrt(2*pi)) * exp(-(x - mu)^2/(2*sigma^2))",
            support=REAL,
            expected_log=_NORMAL_EXPECTED_LOG,
            draw=lambda rng, size, mu, sigma: rng.normal(mu, sigma, size),
            divergence=_NORMAL_DIVERGENCE,
        ),
        Family(
            "Uniform",
            r"\mathrm{{Unif}}[{0}, {1}]",
            (
                Argument("low", "low", REAL, "min(x)", mistakes={"wrong-end": "max(x)"}),
                Argument(
                    "high",
                    "high",
                    REAL,
                    "max(x)",
                    mistakes={
                        "wrong-end": "min(x)",
                        "moment-estimator": "2*mean(x) - low",
                        "bias-corrected": "low + (n + 1)/n * (max(x) - low)",
                    },
                ),
            ),
            density="1/(high - low)",
            support="[low, high]",
            expected_log="where(low <= low_star and high_star <= high, -log(high - low), -inf)",
            draw=lambda rng, size, low, high: rng.uniform(low, high, size),
            divergence="where(low <= low_star and high_star <= high,"
            " log((high - low)/(high_star - low_star)), inf)",
        ),
        Family(
            "Exponential",
            r"\mathrm{{Exp}}({0})",
            (
                Argument(
                    "rate", "rate", POSITIVE, "1/mean(x)", "1/rate^2", {"mean-for-rate": "mean(x)"}
                ),
            ),
            density="rate * exp(-rate*x)",
            support="[0, inf)",
            expected_log="log(rate) - rate/rate_star",
            draw=lambda rng, size, rate: rng.exponential(1 / rate, size),
            divergence="log(rate_star/rate) + rate/rate_star - 1",
        ),
        Family(
            "Laplace",
            r"\mathrm{{Laplace}}({0}, {1})",
            (
                Argument("loc", "loc", REAL, "median(x)", "1/scale^2"),
                Argument("scale", "scale", POSITIVE, "mean(abs(x - loc))", "1/scale^2"),
            ),
            density="1/(2*scale) * exp(-abs(x - loc)/scale)",
            support=REAL,
            expected_log="-log(scale) - abs(loc - loc_star)/scale"
            " - scale_star*exp(-abs(loc - loc_star)/scale_star)/scale",
            draw=lambda rng, size, loc, scale: rng.laplace(loc, scale, size),
        ),
        Family(
            "Pareto",
            r"\mathrm{{Pareto}}({1}, {0})",
            (
                Argument("scale", "scale", POSITIVE, "min(x)", mistakes={"wrong-end": "max(x)"}),
                Argument("shape", "shape", POSITIVE, "n/sum(log(x/scale))", "1/shape^2"),
            ),
            density="shape * scale^shape / x^(shape + 1)",
            support="[scale, inf)",
            expected_log="where(scale <= scale_star,"
            " log(shape) + shape*log(scale/scale_star) - shape/shape_star, -inf)",
            draw=lambda rng, size, scale, shape: scale * (1 + rng.pareto(shape, size)),
            divergence="where(scale <= scale_star, log(shape_star/shape)"
            " + shape*log(scale_star/scale) + shape/shape_star - 1, inf)",
        ),
        Family(
            "Rayleigh",
            r"\mathrm{{Rayleigh}}({0})",
            (_standard_deviation("sigma", "4/sigma^2", "x^2", divisor="2"),),
            density="x/sigma^2 * exp(-x^2/(2*sigma^2))",
            support=POSITIVE,
            expected_log="-2*log(sigma) - sigma_star^2/sigma^2",
            draw=lambda rng, size, sigma: rng.rayleigh(sigma, size),
            divergence="2*log(sigma/sigma_star) + sigma_star^2/sigma^2 - 1",
        ),
        Family(
            "Lognormal",
            r"\mathrm{{Lognormal}}\left({0}, {variance}\right)",
            (
                Argument(
                    "mu", "mu", REAL, "mean(log(x))", "1/sigma^2", {"log-of-mean": "log(mean(x))"}
                ),
                _standard_deviation("sigma", "2/sigma^2", "(log(x) - mu)^2"),
            ),
            density="1/(x*sigma*sqrt(2*pi)) * exp(-(log(x) - mu)^2/(2*sigma^2))",
            support=POSITIVE,
            expected_log=_NORMAL_EXPECTED_LOG,
            draw=lambda rng, size, mu, sigma: rng.lognormal(mu, sigma, size),
            divergence=_NORMAL_DIVERGENCE,
        ),
        Family(
            "Gamma",
            r"\mathrm{{Gamma}}({0}, {1})",
            (
                Argument("shape", "shape", POSITIVE),
                Argument(
                    "rate",
                    "rate",
                    POSITIVE,
                    "shape/mean(x)",
                    "shape/rate^2",
                    {"mean-for-rate": "mean(x)/shape"},
                ),
            ),
            density="rate^shape * x^(shape - 1) * exp(-rate*x) / gamma(shape)",
            support=POSITIVE,
            expected_log="shape*log(rate) - lgamma(shape) - rate*shape_star/rate_star"
            " + shape*(digamma(shape_star) - log(rate_star))",
            draw=lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
        ),
        Family(
            "Weibull",
            r"\mathrm{{Weibull}}({0}, {1})",
            (
                Argument("shape", "shape", POSITIVE, "", "((1 + digamma(1))^2 + pi^2/6)/shape^2"),
                Argument("scale", "scale", POSITIVE, "mean(x^shape)^(1/shape)", "shape^2/scale^2"),
            ),
            density="shape/scale * (x/scale)^(shape - 1) * exp(-(x/scale)^shape)",
            support=POSITIVE,
            expected_log="log(shape) + shape*(log(scale_star/scale) + digamma(1)/shape_star)"
            " - (scale_star/scale)^shape * gamma(1 + shape/shape_star)",
            draw=lambda rng, size, shape, scale: scale * rng.weibull(shape, size),
        ),
        Family(
            "Cauchy",
            r"\mathrm{{Cauchy}}({0}, {1})",
            (
                Argument("loc", "loc", REAL, information="1/(2*scale^2)"),
                Argument("scale", "scale", POSITIVE, information="1/(2*scale^2)"),
            ),
            density="1/(pi*scale*(1 + ((x - loc)/scale)^2))",
            support=REAL,
            expected_log="log(scale) - log((scale + scale_star)^2 + (loc - loc_star)^2)",
            draw=lambda rng, size, loc, scale: loc + scale * rng.standard_cauchy(size),
        ),
    )
}


@dataclass(frozen=True)
class Curve:
    """A dose-response curve in the dose D, observed with normal noise of sd `sigma`."""

    name: str
    mean: str
    domains: Mapping[str, str]


CURVES = {
    "emax": Curve(
        "Emax",
        "E0 + D*Emax/(D + ED50)",
        {"E0": REAL, "Emax": REAL, "ED50": POSITIVE, "sigma": POSITIVE},
    ),
    "michaelismenten": Curve(
        "MichaelisMenten", "D*Emax/(D + ED50)", {"Emax": REAL, "ED50": POSITIVE, "sigma": POSITIVE}
    ),
}
