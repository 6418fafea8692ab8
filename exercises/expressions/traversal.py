"""Looking through trees and rebuilding them."""

from collections.abc import Callable, Collection, Iterator, Mapping

from .functions import CONDITIONS
from .tree import RUNNING, Aggregate, Call, Expression, Index, Observation, Symbol


def children(tree: Expression) -> tuple[Expression, ...]:
    if isinstance(tree, Call):
        return tree.arguments
    if isinstance(tree, Observation):
        return (tree.position,)
    if isinstance(tree, Aggregate):
        return (tree.body, tree.first, tree.last)
    return ()


def map_children(tree: Expression, function: Callable[[Expression], Expression]) -> Expression:
    if isinstance(tree, Call):
        return Call(tree.function, tuple(map(function, tree.arguments)))
    if isinstance(tree, Observation):
        return Observation(function(tree.position), tree.ordered)
    if isinstance(tree, Aggregate):
        return Aggregate(tree.function, *map(function, children(tree)))
    return tree


def walk(tree: Expression) -> Iterator[Expression]:
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)


def substitute(tree: Expression, replacements: Mapping[str, Expression]) -> Expression:
    if isinstance(tree, Symbol):
        return replacements.get(tree.name, tree)
    return map_children(tree, lambda child: substitute(child, replacements))


def free_symbols(tree: Expression) -> frozenset[str]:
    """The names in a tree. An aggregate over the whole sample mentions `n`, its upper limit."""
    return frozenset(node.name for node in walk(tree) if isinstance(node, Symbol))


def uses_sample(tree: Expression) -> bool:
    return any(isinstance(node, Observation) for node in walk(tree))


def over_sample(function: str, body: Expression) -> Aggregate:
    """Aggregate a sample-free body, in which `x` stands for each observation in turn."""
    return Aggregate(function, substitute(body, {"x": RUNNING}))


def bind(tree: Expression, names: Collection[str], distance: int = 0) -> Expression:
    """Turn the named symbols into the index of an aggregate that is about to enclose the tree."""
    if isinstance(tree, Symbol):
        return Index(distance) if tree.name in names else tree
    if isinstance(tree, Aggregate):
        first, last = bind(tree.first, names, distance), bind(tree.last, names, distance)
        return Aggregate(tree.function, bind(tree.body, names, distance + 1), first, last)
    return map_children(tree, lambda child: bind(child, names, distance))


def reach(tree: Expression) -> int:
    """How many enclosing aggregates a tree needs. At 0 it has a value by itself."""
    if isinstance(tree, Index):
        return tree.distance + 1
    if isinstance(tree, Aggregate):
        return max(reach(tree.body) - 1, reach(tree.first), reach(tree.last))
    return max(map(reach, children(tree)), default=0)


def is_call(tree: Expression, *functions: str) -> bool:
    return isinstance(tree, Call) and tree.function in functions


def is_condition(tree: Expression) -> bool:
    """Whether a tree is true or false. "For all" is the minimum of a condition."""
    if isinstance(tree, Aggregate):
        return tree.function in ("min", "max") and is_condition(tree.body)
    return isinstance(tree, Call) and tree.function in CONDITIONS
