"""Reading the formulas that authors and this package write."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from exercises.errors import AuthorError
from exercises.expressions import Call, Expression, Number, ReadError, Scope, parse, substitute

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Trees = Mapping[str, Expression]
Quantity = str | int | float | Decimal
"""A number, or the text of an exact one such as `2*pi`."""


def formula(
    text: str, variables: Iterable[str] = (), given: Trees | None = None, *, sample: bool = False
) -> Expression:
    """The tree of `text`, with the `given` names replaced by their trees."""
    given = given or {}
    tree = _parse(text, Scope(variables=tuple(dict.fromkeys((*variables, *given))), sample=sample))
    return substitute(tree, given) if given else tree


def build(text: str, **given: Expression) -> Expression:
    return formula(text, given=given)


def quantity(value: Quantity, given: Trees | None = None) -> Expression:
    return formula(value, given=given) if isinstance(value, str) else number(value)


def number(value: int | float | Decimal) -> Expression:
    """A float stands for the decimal that it prints as, not for its binary value."""
    exact = Decimal(str(value))
    if not exact.is_finite():
        raise AuthorError(f"{value} is not a finite number.")
    size = Number(exact.copy_abs())
    return Call("neg", (size,)) if exact < 0 else size


def starred(name: str) -> str:
    """The name of a parameter's true value."""
    return f"{name}_star"


@lru_cache(maxsize=4096)
def _parse(text: str, scope: Scope) -> Expression:
    try:
        return parse(text, scope)
    except ReadError as error:
        raise AuthorError(f"cannot read “{text}”. {error.message}") from None
