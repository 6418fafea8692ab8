"""The functions on arrays of doubles whose conventions differ from NumPy's."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from scipy import special

Values: TypeAlias = Any  # An array or a scalar, of whichever kind of number is in use.


def has_nan(values: Values) -> bool:
    # A dot product is the quickest pass over an array, and squares cannot cancel to NaN.
    probe = np.vdot(values, values) if values.ndim else values
    return bool(probe != probe)


def multiply(a: Values, b: Values) -> Values:
    """Zero times infinity is zero, so that 0 log 0 is."""
    product = a * b
    if has_nan(product):
        return np.where(np.isnan(product) & (a == a) & (b == b), 0.0, product)
    return product


def power(base: Values, exponent: Values) -> Values:
    result = base**exponent
    if exponent.ndim == 0 and exponent != 0 and exponent == exponent:
        return result
    # IEEE arithmetic would let NaN^0 and 1^NaN pass for 1.
    if has_nan(base) or has_nan(exponent):
        return np.where(np.isnan(base) | np.isnan(exponent), np.nan, result)
    return result


def _report_out_of_range() -> None:
    """Overflow on purpose. SciPy and `float` leave the range of doubles without telling NumPy."""
    np.multiply(1e300, 1e300)


def number(value: Decimal) -> Values:
    if abs(value.adjusted()) > 300:
        _report_out_of_range()
    return np.float64(float(value))


def _watched(function: Callable[..., Values]) -> Callable[..., Values]:
    def watched(*arguments: Values) -> Values:
        result = function(*arguments)
        if np.isinf(result).any() if result.ndim else abs(result) == np.inf:
            _report_out_of_range()
        return result

    return watched


gamma = _watched(special.gamma)
choose = _watched(special.binom)


def factorial(value: Values) -> Values:
    return gamma(value + 1)


def normal_cdf(value: Values) -> Values:
    if (value < -37).any():
        _report_out_of_range()
    return special.ndtr(value)


def comparison(holds: Callable[[Values, Values], Values]) -> Callable[[Values, Values], Values]:
    def compare(a: Values, b: Values) -> Values:
        if has_nan(a) or has_nan(b):
            return np.where(np.isnan(a) | np.isnan(b), np.nan, holds(a, b))
        return holds(a, b).astype(np.float64)

    return compare


def truth(value: Values) -> Values:
    return np.abs(np.sign(value))


def where(condition: Values, then: Values, otherwise: Values) -> Values:
    return np.where(np.isnan(condition), np.nan, np.where(condition, then, otherwise))
