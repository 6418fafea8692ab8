"""Derived formulas in the forms that textbooks print, which are not the best to compute with."""

from exercises.expressions import Aggregate, Call, Expression, map_children, to_latex
from exercises.expressions.traversal import is_call
from exercises.expressions.tree import ONE
from exercises.inference.algebra import factor, terms, total


def printed(tree: Expression) -> str:
    return to_latex(_restyled(tree))


def _restyled(tree: Expression) -> Expression:
    match tree:
        case Call("lgamma", (Call("add", (count, one)),)) if one == ONE:
            return Call("log", (Call("factorial", (count,)),))
        case Call("div") if len(summands := terms(tree)) == 1:
            # An exponential or a sum stands beside the fraction, not on top of it.
            for base, power in summands[0].powers:
                if power == 1 and (is_call(base, "exp") or _is_sum(base)):
                    rest = summands[0] * factor(base) ** -1
                    return Call("mul", (total([rest]), _restyled(base)))
    return map_children(tree, _restyled)


def _is_sum(tree: Expression) -> bool:
    return isinstance(tree, Aggregate) and tree.function == "sum"
