"""Functions of R, NumPy and spreadsheets that are shorthand for a formula."""

from typing import NamedTuple


class Idiom(NamedTuple):
    parameters: str
    """In order. `a|b=1` answers to either keyword and is 1 by default; the formula calls it a."""
    formula: str


_NORMAL = "x mean|loc=0 sd|scale=1"
_NORMAL_DENSITY = "1/(sd*sqrt(2*pi)) * exp(-(x - mean)^2/(2*sd^2))"
_EXPONENTIAL = "x loc=0 scale=1"
_EXPONENTIAL_DENSITY = "exp(-(x - loc)/scale)*ind(x >= loc)/scale"
_POISSON = "exp(-lambda) * lambda^x / x!"
_SAME = Idiom("x", "x")

IDIOMS = {
    "cbrt": Idiom("x", "x^(1/3)"),
    "square": Idiom("x", "x^2"),
    "reciprocal": Idiom("x", "1/x"),
    "log1p": Idiom("x", "log(1 + x)"),
    "xlogy": Idiom("x y", "x*log(y)"),
    "lfactorial": Idiom("x", "log(x!)"),
    "lchoose": Idiom("n k", "log(choose(n, k))"),
    "beta": Idiom("a b", "Gamma(a)*Gamma(b)/Gamma(a + b)"),
    "lbeta": Idiom("a b", "lgamma(a) + lgamma(b) - lgamma(a + b)"),
    "logit": Idiom("p", "log(p/(1 - p))"),
    "qlogis": Idiom("p", "log(p/(1 - p))"),
    "expit": Idiom("x", "1/(1 + exp(-x))"),
    "plogis": Idiom("x", "1/(1 + exp(-x))"),
    "sinh": Idiom("x", "(exp(x) - exp(-x))/2"),
    "cosh": Idiom("x", "(exp(x) + exp(-x))/2"),
    "tanh": Idiom("x", "(exp(2*x) - 1)/(exp(2*x) + 1)"),
    "clip": Idiom("x low high", "min(max(x, low), high)"),
    "dnorm": Idiom(_NORMAL, _NORMAL_DENSITY),
    "norm.pdf": Idiom(_NORMAL, _NORMAL_DENSITY),
    "norm.logpdf": Idiom(_NORMAL, f"log({_NORMAL_DENSITY})"),
    "pnorm": Idiom(_NORMAL, "Phi((x - mean)/sd)"),
    "norm.cdf": Idiom(_NORMAL, "Phi((x - mean)/sd)"),
    "dexp": Idiom("x rate=1", "rate*exp(-rate*x)*ind(x >= 0)"),
    "expon.pdf": Idiom(_EXPONENTIAL, _EXPONENTIAL_DENSITY),
    "expon.logpdf": Idiom(_EXPONENTIAL, f"log({_EXPONENTIAL_DENSITY})"),
    "dpois": Idiom("x lambda", _POISSON),
    "poisson.pmf": Idiom("x lambda|mu", _POISSON),
    "poisson.logpmf": Idiom("x lambda|mu", f"log({_POISSON})"),
    "dbinom": Idiom("x size prob", "choose(size, x) * prob^x * (1 - prob)^(size - x)"),
    "dgeom": Idiom("x prob", "prob*(1 - prob)^x"),
    "dunif": Idiom("x min=0 max=1", "ind(min <= x <= max)/(max - min)"),
    "dgamma": Idiom("x shape rate=1", "rate^shape * x^(shape - 1) * exp(-rate*x)/Gamma(shape)"),
    "float": _SAME,
    "float32": _SAME,
    "float64": _SAME,
    "array": _SAME,
    "asarray": _SAME,
    "list": _SAME,
    "as.numeric": _SAME,
}

_SUMMARIES = {
    "sum": "sum fsum",
    "prod": "prod product",
    "mean": "mean average avg fmean",
    "median": "median med",
    "max": "max maximum amax sup",
    "min": "min minimum amin",
    "all": "all",
    "any": "any",
    "count": "count count_nonzero",
    "length": "length len size numel",
    "ptp": "ptp",
    "sumsq": "sumsq",
    "dot": "dot sumproduct",
    "var": "var",
    "sd": "sd stdev stdev.s",
    "var.s": "var.s",
    "varp": "varp var.p pvariance",
    "sdp": "stdevp stdev.p pstdev",
    # Programs disagree on whether these divide by n or by n - 1.
    "variance": "variance",
    "std": "std stddev",
}
SUMMARY_SPELLINGS = {word: name for name, words in _SUMMARIES.items() for word in words.split()}
