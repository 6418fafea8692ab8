"""Trees to LaTeX, as a textbook would set them."""

import re
from typing import NamedTuple

from .functions import COMPARISONS, FUNCTIONS
from .printing import LEVELS, IndexLetters, Level
from .symbols import symbol_latex
from .traversal import children, is_call, is_condition, reach
from .tree import (
    ONE,
    RUNNING,
    Aggregate,
    Call,
    Constant,
    Expression,
    Index,
    Number,
    Observation,
    Symbol,
)

_CONSTANTS = {"pi": r"\pi", "e": "e", "inf": r"\infty"}
_OPERATORS = {"sum": r"\sum", "prod": r"\prod", "max": r"\max", "min": r"\min"}
_TALL = re.compile(r"\\(?:frac|sum|prod|binom|begin)")
_OUTGROWS_BRACKETS = re.compile(rf"{_TALL.pattern}|\\sqrt")
_STARTS_AS_NUMBER = re.compile(r"\d|\\frac\{\d+\}\{\d+\}")


class _Piece(NamedTuple):
    latex: str
    level: int = Level.ATOM


def to_latex(tree: Expression) -> str:
    printer = _Printer(tree)
    return printer.condition(tree) if is_condition(tree) else printer.latex(tree)


def _bracketed(latex: str, opener: str = "(", closer: str = ")") -> str:
    if _OUTGROWS_BRACKETS.search(latex):
        return rf"\left{opener}{latex}\right{closer}"
    return opener + latex + closer


def _needs_a_dot(factor: Expression, following: str) -> bool:
    """Without one, numbers run together, and a number and a fraction read as a mixed number."""
    is_mixed = isinstance(factor, Number) and following.startswith(r"\frac")
    return is_mixed or factor == ONE or bool(_STARTS_AS_NUMBER.match(following))


def _joined(left: str, right: str) -> str:
    needs_space = right[0].isalpha() and (left[-1].isalpha() or left[-1].isdigit())
    return f"{left} {right}" if needs_space else left + right


def _script(latex: str) -> str:
    return latex if len(latex) == 1 else f"{{{latex}}}"


def _factors(tree: Expression) -> list[Expression]:
    if isinstance(tree, Call) and tree.function == "mul":
        return _factors(tree.arguments[0]) + _factors(tree.arguments[1])
    return [tree]


def _number(tree: Number) -> _Piece:
    if -7 < tree.value.adjusted() < 16:
        return _Piece(format(tree.value, "f"))
    digits, exponent = format(tree.value, "e").split("e")
    return _Piece(rf"{digits} \times 10^{{{int(exponent)}}}", Level.PRODUCT)


class _Printer:
    """`followed` says that a factor comes next, which an open-ended log or sum would swallow."""

    def __init__(self, tree: Expression) -> None:
        self.letters = IndexLetters(tree)

    def latex(self, tree: Expression, at_least: int = Level.CASES, followed: bool = False) -> str:
        latex, level = self._piece(tree, followed)
        return _bracketed(latex) if level < at_least else latex

    def _piece(self, tree: Expression, followed: bool) -> _Piece:
        if isinstance(tree, Symbol):
            latex = symbol_latex(tree.name)
            return _Piece(latex, Level.POWER if latex.endswith("*") else Level.ATOM)
        if isinstance(tree, Number):
            return _number(tree)
        if isinstance(tree, Constant):
            return _Piece(_CONSTANTS[tree.name])
        if isinstance(tree, Index):
            return _Piece(self.letters[tree.distance])
        if isinstance(tree, Observation):
            return self._observation(tree)
        if is_condition(tree):
            return self._indicator(tree)
        if isinstance(tree, Aggregate):
            return self._aggregate(tree, followed)
        return self._call(tree, followed)

    def _call(self, tree: Call, followed: bool) -> _Piece:
        match tree.function, tree.arguments:
            case "add" | "sub", (left, right):
                return self._sum(tree.function, left, right)
            case "neg", (value,):
                return _Piece("-" + self.latex(value, Level.PRODUCT), Level.SUM)
            case "mul", _:
                return self._product(_factors(tree), followed)
            case "div", (top, bottom):
                return _Piece(rf"\frac{{{self.latex(top)}}}{{{self.latex(bottom)}}}", Level.POWER)
            case "pow", (base, exponent):
                return self._power(self.latex(base, Level.ATOM), exponent)
            case "factorial", (value,):
                return _Piece(self.latex(value, Level.ATOM) + "!", Level.POWER)
            case "ind", (condition,):
                return self._indicator(condition)
            case "where", _:
                rows = r" \\ ".join(self._cases(tree))
                return _Piece(rf"\begin{{cases}} {rows} \end{{cases}}", Level.CASES)
        return self._function(tree, followed)

    def _sum(self, function: str, left: Expression, right: Expression) -> _Piece:
        first = self.latex(left, Level.SUM)
        if function == "sub":
            return _Piece(f"{first} - {self.latex(right, Level.PRODUCT)}", Level.SUM)
        second = self.latex(right, Level.SUM)
        joint = f" - {second[1:]}" if second.startswith("-") else f" + {second}"
        return _Piece(first + joint, Level.SUM)

    def _product(self, factors: list[Expression], followed: bool) -> _Piece:
        if is_call(factors[0], "neg"):
            unsigned = self._product([*_factors(children(factors[0])[0]), *factors[1:]], followed)
            is_signed = unsigned.level < Level.PRODUCT
            return _Piece("-" + (_bracketed(unsigned[0]) if is_signed else unsigned[0]), Level.SUM)
        latex = self.latex(factors[0], Level.PRODUCT, followed=True)
        for place, factor in enumerate(factors[1:], start=2):
            following = self.latex(factor, Level.PRODUCT, followed or place < len(factors))
            is_dotted = _needs_a_dot(factors[place - 2], following)
            latex = rf"{latex} \cdot {following}" if is_dotted else _joined(latex, following)
        return _Piece(latex, Level.PRODUCT)

    def _power(self, base: str, exponent: Expression) -> _Piece:
        return _Piece(f"{base}^{{{self._exponent(exponent)}}}", Level.POWER)

    def _exponent(self, tree: Expression) -> str:
        """A simple fraction is set with a slash, which stays legible when it is small."""
        if isinstance(tree, Call) and tree.function == "neg" and is_call(tree.arguments[0], "div"):
            return "-" + self._exponent(tree.arguments[0])
        if is_call(tree, "div") and all(isinstance(side, _SIMPLE) for side in children(tree)):
            return "/".join(self.latex(side, Level.POWER) for side in children(tree))
        return self.latex(tree)

    def _function(self, tree: Call, followed: bool) -> _Piece:
        name = FUNCTIONS[tree.function].latex
        if tree.function == "exp" and not _TALL.search(small := self._exponent(tree.arguments[0])):
            return _Piece(f"e^{{{small}}}", Level.POWER)
        arguments = tuple(map(self.latex, tree.arguments))
        if "%s" in name or not arguments:
            return _Piece(name % arguments, Level.POWER if tree.function == "sqrt" else Level.ATOM)
        if tree.function == "log" and not followed and isinstance(tree.arguments[0], _SIMPLE):
            return _Piece(_joined(name, self.latex(tree.arguments[0], Level.POWER)), Level.PRODUCT)
        level = Level.POWER if name in (r"\log", r"\exp", r"\log\Gamma") else Level.ATOM
        return _Piece(name + _bracketed(", ".join(arguments)), level)

    def _cases(self, tree: Expression) -> list[str]:
        if is_call(tree, "undefined"):
            return []
        if not is_call(tree, "where"):
            return [self.latex(tree) + r" & \text{otherwise}"]
        condition, then, otherwise = children(tree)
        row = rf"{self.latex(then)} & \text{{if }} {self.condition(condition)}"
        return [row, *self._cases(otherwise)]

    def _indicator(self, condition: Expression) -> _Piece:
        return _Piece(r"\mathbf{1}" + _bracketed(self.condition(condition), r"\{", r"\}"))

    def condition(self, tree: Expression, at_least: int = Level.CASES) -> str:
        latex, level = self._condition(tree)
        return _bracketed(latex) if level < at_least else latex

    def _condition(self, tree: Expression) -> _Piece:
        if not is_condition(tree):
            return _Piece(self.latex(tree, Level.SUM) + r" \ne 0", Level.COMPARISON)
        if not isinstance(tree, Call):
            assert isinstance(tree, Aggregate)
            return self._quantified(tree)
        sign, level = FUNCTIONS[tree.function].latex, LEVELS[tree.function]
        if tree.function == "not":
            return _Piece(sign + self.condition(tree.arguments[0], Level.SUM), level)
        left, right = tree.arguments
        if tree.function in COMPARISONS:
            sides = (self.latex(side, Level.SUM) for side in tree.arguments)
            return _Piece(f" {sign} ".join(sides), level)
        if _is_chain(tree):
            assert isinstance(right, Call)
            end = f"{FUNCTIONS[right.function].latex} {self.latex(right.arguments[1], Level.SUM)}"
            return _Piece(f"{self.condition(left)} {end}", level)
        return _Piece(self.condition(left, level) + sign + self.condition(right, level + 1), level)

    def _quantified(self, tree: Aggregate) -> _Piece:
        if tree.function != "min" or not tree.is_whole:
            return _Piece(self._aggregate(tree, followed=False).latex + " = 1", Level.COMPARISON)
        with self.letters as letter:
            body = self.condition(tree.body, Level.OR)
        return _Piece(rf"{body} \text{{ for all }} {letter}", Level.CASES)

    def _observation(self, tree: Observation) -> _Piece:
        position = self._exponent(tree.position)
        if tree.ordered:
            return _Piece(f"x_{{({position})}}")
        return _Piece(f"x_{_script(position)}")

    def _aggregate(self, tree: Aggregate, followed: bool) -> _Piece:
        if tree.is_whole and tree.body == RUNNING and tree.function in ("mean", "median"):
            return _Piece(r"\bar{x}" if tree.function == "mean" else r"\operatorname{median}(x)")
        first, last = self.latex(tree.first), self.latex(tree.last)
        with self.letters as letter:
            body = self._body(tree.body)
        limits = f"_{{{letter}={first}}}^{{{last}}}"
        if tree.is_whole and tree.function == "mean":
            operator = r"\frac{1}{n}\sum" + limits
        else:
            operator = _OPERATORS.get(tree.function, rf"\operatorname{{{tree.function}}}")
            is_short = tree.is_whole and tree.function not in ("sum", "prod")
            operator += f"_{{{letter}}}" if is_short else limits
        return _Piece(f"{operator} {body}", Level.SUM if followed else Level.PRODUCT)

    def _body(self, body: Expression) -> str:
        """Brackets show that a last factor without the index belongs inside."""
        factors = _factors(body)
        trails = len(factors) > 1 and not reach(factors[-1])
        return self.latex(body, Level.POWER if trails else Level.PRODUCT)


_SIMPLE = (Number, Constant, Symbol, Observation)


def _is_chain(tree: Call) -> bool:
    """Whether `a < b and b < c` can be set as `a < b < c`."""
    left, right = tree.arguments
    ascends = is_call(left, "lt", "le") and is_call(right, "lt", "le")
    descends = is_call(left, "gt", "ge") and is_call(right, "gt", "ge")
    in_step = tree.function == "and" and (ascends or descends)
    return in_step and children(left)[1] == children(right)[0]
