"""Positions and limits of the form `n - 1` or `i + 1`."""

from ..tree import Call, Expression, Number, call, integer

LARGEST_OFFSET = 100


def shifted(tree: Expression, by: int) -> Expression:
    """`tree + by`, with the numbers gathered."""
    base, offset = split_offset(tree)
    offset += by
    if base is None:
        return integer(offset)
    return call("add" if offset > 0 else "sub", base, integer(abs(offset))) if offset else base


def split_offset(tree: Expression) -> tuple[Expression | None, int]:
    """A tree as what remains of it, if anything, plus a small whole number."""
    match tree:
        case Number(value) if value <= LARGEST_OFFSET and value == value.to_integral_value():
            return None, int(value)
        case Call("neg", (Number() as number,)) if split_offset(number)[0] is None:
            return None, -split_offset(number)[1]
        case Call("add" | "sub", (base, Number() as number)) if split_offset(number)[0] is None:
            offset = split_offset(number)[1]
            return base, offset if tree.function == "add" else -offset
    return tree, 0
