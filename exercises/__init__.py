"""The mathematics of ThetaHat, as a library that needs no web server."""

from exercises.checking import check_formula, check_number
from exercises.errors import AuthorError, MisfitError
from exercises.exercise import Exercise
from exercises.inference.fitting import fit
from exercises.inference.maximum import Fit
from exercises.inference.model import Model
from exercises.markdown import render_markdown
from exercises.problem import Problem
from exercises.variant import Variant

__all__ = [
    "AuthorError",
    "Exercise",
    "Fit",
    "MisfitError",
    "Model",
    "Problem",
    "Variant",
    "check_formula",
    "check_number",
    "fit",
    "render_markdown",
]
