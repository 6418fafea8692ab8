"""What an expression may mention."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scope:
    """The declared variables, and whether there is a sample x_1, ..., x_n."""

    variables: tuple[str, ...] = ()
    sample: bool = False
