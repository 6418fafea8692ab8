"""The notation by example, for the help page."""

from dataclasses import dataclass

from .latex import to_latex
from .reading import parse
from .scope import Scope

_NUMBERS = Scope()
_PARAMETERS = Scope(("theta", "theta_star", "mu", "mu0", "sigma", "lambda"))
_SAMPLE = Scope(("theta", "mu"), sample=True)


@dataclass(frozen=True, slots=True)
class Example:
    meaning: str
    spellings: tuple[str, ...]
    """Each has the same value."""
    scope: Scope

    @property
    def latex(self) -> str:
        return to_latex(parse(self.spellings[0], self.scope))


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    note: str
    examples: tuple[Example, ...]


def _section(title: str, note: str, scope: Scope, rows: dict[str, tuple[str, ...]]) -> Section:
    return Section(title, note, tuple(Example(*row, scope) for row in rows.items()))


NOTATION = (
    _section(
        "Numbers",
        "You can leave the arithmetic undone: 7/20 is as good as 0.35.",
        _NUMBERS,
        {
            "A decimal": ("0.35", ".35", "0,35", "35%"),
            "A fraction": ("7/20", r"\frac{7}{20}"),
            "A power of ten": ("1.2*10^-5", "1.2e-5", "1.2×10⁻⁵"),
            "Constants": ("pi*e", "π e", r"\pi e"),
            "Infinity": ("inf", "∞", r"\infty"),
        },
    ),
    _section(
        "Parameters and arithmetic",
        "Put brackets around a whole denominator: 1/(2n), not 1/2n. log is the natural log.",
        _PARAMETERS,
        {
            "A Greek letter": ("theta", "θ", r"\theta"),
            "A subscript": ("mu_0", "mu0", "μ₀"),
            "The true value": ("theta^*", "theta_star", r"\theta^{*}"),
            "A product": ("theta*(1 - theta)", "theta(1 - theta)", "θ·(1 − θ)"),
            "A quotient": ("1/(2 sigma^2)", r"\frac{1}{2\sigma^2}"),
            "A power": ("sigma^2", "sigma**2", "σ²"),
            "The exponential": ("exp(-2 lambda)", "e^(-2 lambda)", r"e^{-2\lambda}"),
            "The logarithm": ("log(theta)", "ln theta", "np.log(theta)"),
            "A square root": ("sqrt(2 pi)", "√(2π)", r"\sqrt{2\pi}"),
            "An absolute value": ("|mu - 1|", "abs(mu - 1)"),
            "A factorial": ("5!", "factorial(5)"),
            "A binomial coefficient": ("choose(5, 2)", r"\binom{5}{2}"),
        },
    ),
    _section(
        "The sample",
        "The sample is x_1, ..., x_n. X and x are the same, and a sum runs from 1 to n unless"
        " you say otherwise.",
        _SAMPLE,
        {
            "The sum": ("sum(x_i)", "sum(x)", "Σxᵢ", r"\sum_{i=1}^n X_i", "x_1 + ... + x_n"),
            "The mean": ("xbar", "mean(x)", "x̄", r"\bar{X}_n"),
            "A sum of squares": ("sum((x_i - mu)^2)", "Σ(xᵢ − μ)²", "np.sum((x - mu)**2)"),
            "The product": ("prod(x_i)", "∏xᵢ", r"\prod_{i=1}^n x_i"),
            "The largest": ("max(x)", "X_(n)", "max(X_1, ..., X_n)", r"\max_i X_i"),
            "The smallest": ("min(x)", "X_(1)"),
            "The last one observed": ("X_n", "x[n]"),
            "The median": ("median(x)", "np.median(x)"),
            "The variance, over n": ("np.var(x)", "mean((x - xbar)^2)"),
            "The variance, over n − 1": ("var(x)", "np.var(x, ddof=1)"),
            "Other limits": ("sum(x_i, i = 2..n)", r"\sum_{i=2}^n x_i"),
        },
    ),
    _section(
        "Conditions",
        "An indicator is 1 where its condition holds, and 0 elsewhere.",
        _SAMPLE,
        {
            "An indicator": ("ind(max(x) <= theta)", "I(θ ≥ max(x))", "1{X_(n) <= theta}"),
            "Between two values": ("ind(0 <= mu <= theta)", r"1_{[0, \theta]}(\mu)"),
            "For every observation": ("prod(ind(x_i <= theta))", "ind(x_i <= theta for all i)"),
            "Two cases": (
                "1/theta^n if theta >= max(x), 0 otherwise",
                "ifelse(theta >= max(x), 1/theta^n, 0)",
            ),
        },
    ),
)
