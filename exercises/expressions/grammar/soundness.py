"""Checks on a finished tree that no one phrase can make."""

from ..errors import ReadError
from ..limits import MAX_NODES_IN_DOUBLE_SUMS
from ..traversal import children, reach, walk
from ..tree import SIZE, Aggregate, Expression, Index, Observation, Symbol
from .cursor import is_placeholder
from .offsets import split_offset


def check_aggregates(tree: Expression, length: int) -> None:
    nodes = list(walk(tree))
    if any(isinstance(node, Symbol) and is_placeholder(node.name) for node in nodes):
        raise ReadError("An index is used in its own limits. Count from 1 to n.", 0, length)
    aggregates = [node for node in nodes if isinstance(node, Aggregate)]
    for aggregate in aggregates:
        if _leaves_the_sample(aggregate):
            raise ReadError(
                "These limits run past the sample. The observations are x_1 to x_n.", 0, length
            )
    if len(aggregates) > 1 and _nodes_in_double_sums(tree, 0, length) > MAX_NODES_IN_DOUBLE_SUMS:
        raise ReadError("There is too much inside these double sums. Simplify them.", 0, length)


def _leaves_the_sample(aggregate: Aggregate) -> bool:
    (start, first), (end, last) = split_offset(aggregate.first), split_offset(aggregate.last)
    return any(
        (start is None and first + offset < 1) or (end == SIZE and last + offset > 0)
        for offset in _offsets(aggregate.body, 0)
    )


def _offsets(tree: Expression, distance: int) -> set[int]:
    """The k of each x_{i+k}, where i is the index at this distance."""
    if isinstance(tree, Observation):
        base, offset = split_offset(tree.position)
        return {offset} if base == Index(distance) else set()
    if isinstance(tree, Aggregate):
        return _offsets(tree.body, distance + 1)
    return {offset for child in children(tree) for offset in _offsets(child, distance)}


def _nodes_in_double_sums(tree: Expression, loops: int, length: int) -> int:
    """An aggregate that needs no outer index is worked out once, so it starts the count anew."""
    if not isinstance(tree, Aggregate):
        return (loops > 1) + sum(_nodes_in_double_sums(c, loops, length) for c in children(tree))
    loops = loops + 1 if loops and reach(tree) else 1
    if loops > 2:
        raise ReadError("Sums can be nested two deep at most. Simplify this one.", 0, length)
    return _nodes_in_double_sums(tree.body, loops, length)
