"""How large an expression may be. Each limit is several times what a real answer needs."""

from .errors import ReadError
from .traversal import children
from .tree import Expression

MAX_LENGTH = 2000
MAX_TOKENS = 800
MAX_NESTING = 20  # Each level takes up to 26 frames of Python's stack.
MAX_NODES = 600
MAX_HEIGHT = 100
MAX_NESTED_AGGREGATES = 5
MAX_NODES_IN_DOUBLE_SUMS = 40
# The parser rereads a little when it finds where a sum ends.
MAX_STEPS = 5000


def check_size(tree: Expression, start: int, end: int) -> None:
    """Refuse a tree that is too large or too tall, without visiting the rest of it."""
    level, count = [tree], 1
    for _ in range(MAX_HEIGHT):
        level = [child for node in level for child in children(node)]
        count += len(level)
        if not level:
            return
        if count > MAX_NODES:
            break
    raise ReadError("This has too many terms. Simplify it.", start, end)
