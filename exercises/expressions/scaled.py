"""Doubles with an exponent of their own, for likelihoods such as 10^-5000, at array speed.

A number m * 2^e is stored as the complex number m + ei. That lets NumPy index, repeat and select
these numbers as it does any others.
"""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

import numpy as np
from scipy import special

from . import doubles
from .arithmetic import DOUBLES, Arithmetic, Reduction, to_wide
from .doubles import Values
from .functions import COMPARISONS, FUNCTIONS
from .wide import WIDE

_LOG_2 = np.log(2)
_BEYOND_DOUBLES = 2200
_LARGEST_EXPONENT = 2.0**50


def _packed(mantissa: Values, exponent: Values = 0.0) -> Values:
    mantissa, shift = np.frexp(mantissa)
    packed = np.empty(np.shape(mantissa), dtype=np.complex128)
    packed.real = mantissa
    packed.imag = np.where((mantissa != 0) & np.isfinite(mantissa), exponent + shift, 0.0)
    return packed


def _shifted(mantissa: Values, exponent: Values) -> Values:
    limited = np.minimum(np.maximum(exponent, -_BEYOND_DOUBLES), _BEYOND_DOUBLES)
    return np.ldexp(mantissa, limited.astype(np.int32))


def _to_doubles(value: Values) -> Values:
    return _shifted(value.real, value.imag)


def _scale(value: Values) -> Values:
    """The exponent to align a sum on. Zero must not set it."""
    return np.where(value.real == 0, -_LARGEST_EXPONENT, value.imag)


def _add(a: Values, b: Values) -> Values:
    scale = np.maximum(_scale(a), _scale(b))
    return _packed(_shifted(a.real, a.imag - scale) + _shifted(b.real, b.imag - scale), scale)


def _negative(value: Values) -> Values:
    return 0.0 - np.conjugate(value)


def _subtract(a: Values, b: Values) -> Values:
    return _add(a, _negative(b))


def _log2(value: Values) -> Values:
    """The logarithm of the size, kept accurate near 1."""
    is_near = np.abs(value.imag) < 2
    near = np.log2(np.abs(_to_doubles(value)))
    return np.where(is_near, near, np.log2(np.abs(value.real)) + value.imag)


def _exp2(exponent: Values, sign: Values = 1.0) -> Values:
    whole = np.where(np.abs(exponent) < _LARGEST_EXPONENT, np.floor(exponent), 0.0)
    return _packed(sign * np.exp2(exponent - whole), whole)


def _log(value: Values) -> Values:
    return _packed(np.where(value.real < 0, np.nan, _log2(value) * _LOG_2))


def _power(base: Values, exponent: Values) -> Values:
    power = _to_doubles(exponent)
    plain = doubles.power(_to_doubles(base), power)
    is_in_range = (np.abs(plain) > 1e-300) & (np.abs(plain) < 1e300) & (np.abs(base.imag) < 1000)
    if is_in_range.all():
        return _packed(plain)
    sign = doubles.power(np.where(base.real < 0, -1.0, 1.0), power)
    wide = _exp2(doubles.multiply(power, _log2(base)), sign)
    return np.where(is_in_range, _packed(plain), wide)


def _gamma(value: Values) -> Values:
    large = _exp2(special.gammaln(value) / _LOG_2)
    return np.where(value > 170, large, _packed(special.gamma(value)))


def _choose(total: Values, chosen: Values) -> Values:
    plain = special.binom(total, chosen)
    logarithm = -np.log1p(total) - special.betaln(total - chosen + 1, chosen + 1)
    return np.where(plain == np.inf, _exp2(logarithm / _LOG_2), _packed(plain))


def _sum(terms: Values, starts: Values) -> Values:
    scales = np.maximum.reduceat(_scale(terms), starts)
    each = scales.repeat(np.diff(starts, append=len(terms)))
    return _packed(np.add.reduceat(_shifted(terms.real, terms.imag - each), starts), scales)


def _product(terms: Values, starts: Values) -> Values:
    sign = np.multiply.reduceat(np.sign(terms.real), starts)
    mantissa = _exp2(np.add.reduceat(np.log2(np.abs(terms.real)), starts), sign)
    return _packed(mantissa.real, mantissa.imag + np.add.reduceat(terms.imag, starts))


def _in_doubles(function: Callable[..., Values]) -> Callable[..., Values]:
    return lambda *arguments: _packed(function(*map(_to_doubles, arguments)))


def _reduced_in_doubles(reduction: Reduction) -> Reduction:
    return lambda terms, starts: _packed(reduction(_to_doubles(terms), starts))


def _by_difference(compare: Callable[..., Values]) -> Callable[..., Values]:
    return lambda a, b: _packed(compare(np.where(a == b, 0.0, _subtract(a, b).real), np.float64(0)))


@lru_cache(maxsize=1024)
def _number(value: Decimal) -> Values:
    mantissa, exponent = WIDE.frexp(to_wide(value))
    return _packed(float(mantissa), float(exponent))


_HALF = _packed(0.5)

SCALED = Arithmetic(
    number=_number,
    constants={name: _packed(value) for name, value in DOUBLES.constants.items()},
    functions={
        **{name: _in_doubles(function.double) for name, function in FUNCTIONS.items()},
        **{name: _by_difference(FUNCTIONS[name].double) for name in COMPARISONS},
        "add": _add,
        "sub": _subtract,
        "neg": _negative,
        "mul": lambda a, b: _packed(doubles.multiply(a.real, b.real), a.imag + b.imag),
        "div": lambda a, b: _packed(a.real / b.real, a.imag - b.imag),
        "pow": _power,
        "sqrt": lambda value: _power(value, _HALF),
        "abs": lambda value: _packed(np.abs(value.real), value.imag),
        "exp": lambda value: _exp2(_to_doubles(value) / _LOG_2),
        "log": _log,
        "gamma": lambda value: _gamma(_to_doubles(value)),
        "factorial": lambda value: _gamma(_to_doubles(value) + 1),
        "choose": lambda total, chosen: _choose(_to_doubles(total), _to_doubles(chosen)),
        "Phi": lambda value: _exp2(special.log_ndtr(_to_doubles(value)) / _LOG_2),
        "where": lambda test, a, b: np.where(np.isnan(test), test, np.where(test != 0, a, b)),
    },
    reductions={
        "sum": _sum,
        "prod": _product,
        "max": _reduced_in_doubles(np.maximum.reduceat),
        "min": _reduced_in_doubles(np.minimum.reduceat),
    },
    from_doubles=lambda values: _packed(np.asarray(values, dtype=np.float64)),
    to_doubles=_to_doubles,
)
