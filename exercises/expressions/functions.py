"""The table of functions. One row lets a function be read, printed and evaluated."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from mpmath import libmp
from scipy import special

from . import doubles, wide
from .doubles import Values
from .wide import Wide


@dataclass(frozen=True, slots=True)
class Function:
    arity: int
    double: Callable[..., Values]
    wide: Callable[..., Wide]
    latex: str = ""
    """Its name or sign in LaTeX, or a template with a `%s` for each argument."""
    spellings: str = ""
    """The words that call it. The first is the one printed."""


def _comparison(holds: Callable[[Values, Values], Values], latex: str) -> Function:
    return Function(2, doubles.comparison(holds), wide.comparison(holds), latex)


def _logic(arity: int, rule: Callable[..., Values], latex: str) -> Function:
    return Function(
        arity,
        lambda *arguments: rule(*map(doubles.truth, arguments)),
        lambda *arguments: rule(*map(wide.truth, arguments)),
        latex,
    )


FUNCTIONS = {
    "add": Function(2, operator.add, wide.add),
    "sub": Function(2, operator.sub, wide.subtract),
    "mul": Function(2, doubles.multiply, wide.multiply),
    "div": Function(2, operator.truediv, wide.divide),
    "pow": Function(2, doubles.power, wide.power, "", "pow power"),
    "neg": Function(1, lambda value: 0.0 - value, operator.neg),  # never -0.0
    "log": Function(1, np.log, wide.log, r"\log", "log ln loge"),
    "exp": Function(1, np.exp, wide.exp, r"\exp", "exp"),
    "sqrt": Function(1, np.sqrt, wide.sqrt, r"\sqrt{%s}", "sqrt sqroot root"),
    "abs": Function(1, np.abs, abs, r"\left|%s\right|", "abs fabs absolute"),
    "sin": Function(1, np.sin, wide.periodic(libmp.mpf_sin), r"\sin", "sin"),
    "cos": Function(1, np.cos, wide.periodic(libmp.mpf_cos), r"\cos", "cos"),
    "tan": Function(1, np.tan, wide.periodic(libmp.mpf_tan), r"\tan", "tan"),
    "atan": Function(1, np.arctan, wide.atan, r"\arctan", "atan arctan"),
    "floor": Function(1, np.floor, wide.floor, r"\left\lfloor %s\right\rfloor", "floor"),
    "ceil": Function(1, np.ceil, wide.ceil, r"\left\lceil %s\right\rceil", "ceil ceiling"),
    "sign": Function(1, np.sign, wide.sign, r"\operatorname{sign}", "sign sgn"),
    "factorial": Function(1, doubles.factorial, wide.factorial, "", "factorial fact"),
    "gamma": Function(1, doubles.gamma, wide.gamma, r"\Gamma", "Gamma gamma"),
    "lgamma": Function(1, special.gammaln, wide.lgamma, r"\log\Gamma", "lgamma gammaln loggamma"),
    "digamma": Function(1, special.digamma, wide.digamma, r"\psi", "digamma psi"),
    "choose": Function(2, doubles.choose, wide.choose, r"\binom{%s}{%s}", "choose comb combin ncr"),
    "Phi": Function(1, doubles.normal_cdf, wide.normal_cdf, r"\Phi", "Phi ndtr normsdist"),
    "erf": Function(1, special.erf, wide.erf, r"\operatorname{erf}", "erf"),
    "max": Function(2, np.maximum, wide.maximum, r"\max", "pmax maximum fmax"),
    "min": Function(2, np.minimum, wide.minimum, r"\min", "pmin minimum fmin"),
    "lt": _comparison(operator.lt, "<"),
    "le": _comparison(operator.le, r"\le"),
    "gt": _comparison(operator.gt, ">"),
    "ge": _comparison(operator.ge, r"\ge"),
    "eq": _comparison(operator.eq, "="),
    "ne": _comparison(operator.ne, r"\ne"),
    "and": _logic(2, operator.mul, r"\text{ and }"),
    "or": _logic(2, lambda a, b: a + b - a * b, r"\text{ or }"),
    "not": _logic(1, lambda a: 1 - a, r"\text{not }"),
    "ind": Function(1, doubles.truth, wide.truth),
    "where": Function(3, doubles.where, wide.where, "", "where ifelse iif"),
    # What a definition by cases is worth where none of its cases holds.
    "undefined": Function(0, lambda: np.float64("nan"), lambda: wide.NAN, r"\text{undefined}"),
}

COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
CONDITIONS = frozenset({*COMPARISONS, "and", "or", "not"})
MIRRORS = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
