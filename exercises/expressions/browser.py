"""Trees to the JSON that the browser evaluates."""

import math
from typing import Any

from .tree import Call, Constant, Expression, Number, Symbol

_CONSTANTS = {"pi": math.pi, "e": math.e}


def to_json(tree: Expression) -> Any:
    """A number, a symbol's name, or `[function, *arguments]`. JSON has no infinity: `["inf"]`."""
    match tree:
        case Number(value):
            return float(value) if math.isfinite(value) else ["inf"]
        case Constant(name):
            return _CONSTANTS.get(name, ["inf"])
        case Symbol(name):
            return name
        case Call(function, arguments):
            return [function, *map(to_json, arguments)]
    raise ValueError("Only a tree without a sample has a JSON form.")
