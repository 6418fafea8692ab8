"""Reading a declaration such as `Normal(mean=a*theta + b, sd=c)`."""

import re
from collections.abc import Iterable, Sequence

from exercises.errors import AuthorError
from exercises.expressions import Expression
from exercises.inference.algebra import simplify
from exercises.inference.families import CURVES, FAMILIES, Curve, Family
from exercises.inference.formulas import Trees, formula

_CALL = re.compile(r"\s*([\w -]+?)\s*\((.*)\)\s*", re.DOTALL)
_KEYWORD = re.compile(r"(?:^|,)\s*(\w+)\s*=(?!=)")


def look_up(name: str) -> Family | Curve:
    known: dict[str, Family | Curve] = {**FAMILIES, **CURVES}
    if found := known.get(re.sub(r"[\W_]", "", name).lower()):
        return found
    names = ", ".join(family.name for family in known.values())
    raise AuthorError(f"there is no family “{name}”. Choose from {names}.")


def read_declaration(
    text: str, variables: Iterable[str], constants: Trees
) -> tuple[Family, dict[str, Expression]]:
    """The family, and the tree of each of its arguments by symbol."""
    call = _CALL.fullmatch(text)
    if call is None:
        raise AuthorError(f"cannot read “{text}”. Write it like Normal(mean=theta, sd=1).")
    found = look_up(call[1])
    names = list(found.domains) if isinstance(found, Curve) else [a.name for a in found.arguments]
    sources = _arguments(call[2], found.name, names)
    trees = {name: simplify(formula(sources[name], variables, constants)) for name in names}
    if isinstance(found, Family):
        return found, {argument.symbol: trees[argument.name] for argument in found.arguments}
    if "D" not in variables:
        raise AuthorError(f"{found.name} needs doses, such as design = {{ D = [0, 10, 30] }}.")
    mean = simplify(formula(found.mean, ["D"], trees))
    return FAMILIES["normal"], {"mu": mean, "sigma": trees["sigma"]}


def _arguments(text: str, family: str, names: Sequence[str]) -> dict[str, str]:
    """Arguments must be named: order alone would leave rate or scale, sd or variance, unsaid."""
    unnamed, *pieces = _KEYWORD.split(text)
    if unnamed.strip() or sorted(pieces[::2]) != sorted(names):
        example = ", ".join(f"{name}=..." for name in names)
        raise AuthorError(f"name each argument once: {family}({example}).")
    return dict(zip(pieces[::2], pieces[1::2], strict=True))
