"""One expression language: text to a tree, and a tree to values, LaTeX, text and JSON."""

from .browser import to_json
from .errors import ReadError
from .evaluation import evaluate, evaluate_wide
from .latex import to_latex
from .notation import NOTATION
from .reading import parse
from .scope import Scope
from .symbols import symbol_latex
from .text import to_text
from .traversal import (
    children,
    free_symbols,
    map_children,
    over_sample,
    substitute,
    uses_sample,
    walk,
)
from .tree import Aggregate, Call, Constant, Expression, Index, Number, Observation, Symbol
from .wide import WIDE

__all__ = [
    "NOTATION",
    "WIDE",
    "Aggregate",
    "Call",
    "Constant",
    "Expression",
    "Index",
    "Number",
    "Observation",
    "ReadError",
    "Scope",
    "Symbol",
    "children",
    "evaluate",
    "evaluate_wide",
    "free_symbols",
    "map_children",
    "over_sample",
    "parse",
    "substitute",
    "symbol_latex",
    "to_json",
    "to_latex",
    "to_text",
    "uses_sample",
    "walk",
]
