"""The kinds of number in which a tree can be evaluated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial

import numpy as np
from mpmath import libmp

from . import doubles, wide
from .doubles import Values
from .functions import FUNCTIONS
from .wide import Wide

Reduction = Callable[[Values, Values], Values]


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic:
    number: Callable[[Decimal], Values]
    constants: Mapping[str, Values]
    functions: Mapping[str, Callable[..., Values]]
    reductions: Mapping[str, Reduction]
    """`sum`, `prod`, `max` and `min` of the runs of an array that begin at the given places."""
    from_doubles: Callable[[Values], Values]
    to_doubles: Callable[[Values], Values]


def _as_doubles(values: Values) -> Values:
    return np.asarray(values, dtype=np.float64)


DOUBLES = Arithmetic(
    number=doubles.number,
    constants={"pi": np.float64(np.pi), "e": np.float64(np.e), "inf": np.float64(np.inf)},
    functions={name: function.double for name, function in FUNCTIONS.items()},
    reductions={
        "sum": np.add.reduceat,
        "prod": np.multiply.reduceat,
        "max": np.maximum.reduceat,
        "min": np.minimum.reduceat,
    },
    from_doubles=_as_doubles,
    to_doubles=_as_doubles,
)


@lru_cache(maxsize=4096, typed=True)
def to_wide(value: Decimal | float | Wide, digits: int = wide.DIGITS) -> Wide:
    """A double counts as the shortest decimal that names it, so 0.1 is a tenth."""
    context = wide.context_of(digits)
    if isinstance(value, float | np.integer):
        value = Decimal(str(value))
    if not isinstance(value, Decimal):
        return context.mpf(value)
    if not value.is_finite():
        return context.mpf(float(value))
    if abs(value.adjusted()) > 400:
        return context.mpf(str(value))
    return context.make_mpf(libmp.from_rational(*value.as_integer_ratio(), context.prec, "n"))


_ELEMENTWISE = {
    name: np.frompyfunc(function.wide, function.arity, 1) for name, function in FUNCTIONS.items()
}
_FOLDS = {"sum": "add", "prod": "mul", "max": "max", "min": "min"}


@lru_cache(maxsize=32)
def wide_arithmetic(digits: int) -> Arithmetic:
    context, convert = wide.context_of(digits), partial(to_wide, digits=digits)
    return Arithmetic(
        number=convert,
        constants={"pi": +context.pi, "e": +context.e, "inf": context.inf},
        functions=_ELEMENTWISE,
        reductions={name: _ELEMENTWISE[fold].reduceat for name, fold in _FOLDS.items()},
        from_doubles=np.frompyfunc(convert, 1, 1),
        to_doubles=_as_doubles,
    )
