"""Trees to plain notation that reads back as the same tree."""

from .functions import COMPARISONS, FUNCTIONS
from .printing import LEVELS, IndexLetters, Level
from .tree import RUNNING, Aggregate, Call, Expression, Index, Number, Observation

_SIGNS = {"add": " + ", "sub": " - ", "mul": "*", "div": "/", "and": " and ", "or": " or "}
_NAMES = {name: (row.spellings or name).split()[0] for name, row in FUNCTIONS.items()}
_NAMES |= {"max": "max", "min": "min"}


def to_text(tree: Expression) -> str:
    return _Printer(tree).text(tree)


class _Printer:
    def __init__(self, tree: Expression) -> None:
        self.letters = IndexLetters(tree)

    def text(self, tree: Expression, at_least: int = Level.CASES) -> str:
        if isinstance(tree, Call):
            text = self._call(tree)
            return f"({text})" if LEVELS.get(tree.function, Level.ATOM) < at_least else text
        if isinstance(tree, Number):
            return format(tree.value, "f" if -7 < tree.value.adjusted() < 16 else "e")
        if isinstance(tree, Index):
            return self.letters[tree.distance]
        if isinstance(tree, Observation):
            return self._observation(tree)
        return self._aggregate(tree) if isinstance(tree, Aggregate) else tree.name

    def _call(self, tree: Call) -> str:
        function, arguments = tree.function, tree.arguments
        if function == "neg":
            return "-" + self.text(arguments[0], Level.PRODUCT)
        if function == "not":
            return "not " + self.text(arguments[0], Level.NOT)
        if function == "pow":
            base, exponent = (self.text(argument, Level.ATOM) for argument in arguments)
            # In sum(x_i - 1)^2 and log(1 - p)^n, the power could belong inside.
            is_unclear = base.startswith(("sum(", "mean(", "log(")) and not set(base).isdisjoint(
                " */"
            )
            return f"({base})^{exponent}" if is_unclear else f"{base}^{exponent}"
        if function in COMPARISONS:
            sides = (self.text(argument, Level.SUM) for argument in arguments)
            return f" {COMPARISONS[function]} ".join(sides)
        if function in _SIGNS:
            left, right, level = *arguments, LEVELS[function]
            first = self.text(left, level)
            is_unclear = function == "div" and first.endswith(("^1", "^n"))  # As in theta^1/2.
            return first + (" / " if is_unclear else _SIGNS[function]) + self.text(right, level + 1)
        if not arguments:
            return function
        return f"{_NAMES[function]}({', '.join(map(self.text, arguments))})"

    def _observation(self, tree: Observation) -> str:
        position = self.text(tree.position)
        if tree.ordered:
            return f"x_({position})" if position.isalnum() else f"x_{{({position})}}"
        return f"x_{position}" if len(position) == 1 else f"x_{{{_unbracketed(position)}}}"

    def _aggregate(self, tree: Aggregate) -> str:
        if tree.is_whole and tree.body == RUNNING:
            return f"{tree.function}(x)"
        first, last = self.text(tree.first), self.text(tree.last)
        with self.letters as letter:
            body = self.text(tree.body)
        if tree.is_whole and letter == "i":
            return f"{tree.function}({body})"
        return f"{tree.function}({body}, {letter} = {first}..{last})"


def _unbracketed(position: str) -> str:
    """A position that opens with a bracket could pass for an order statistic."""
    return f"{{{position}}}" if position.startswith("(") else position
