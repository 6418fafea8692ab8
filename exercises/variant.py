"""What was drawn for one student: the record from which every key is derived."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from exercises.parts.sample import Sample

Constants = tuple[tuple[str, Decimal], ...]


@dataclass(frozen=True)
class Variant:
    case: str
    constants: Constants
    sample: Sample
    extra_digits: int  # asked for beyond the author's, to keep the key clear of known mistakes
    salt: str  # fixes the order of options and the ranges of sliders; never shown

    def to_json(self) -> dict[str, Any]:
        """Numbers are stored as text, so that they stay exactly as shown."""
        return {
            "case": self.case,
            "constants": {name: str(value) for name, value in self.constants},
            "data": [str(value) for value in self.sample.values],
            "counts": self.sample.counts and list(self.sample.counts),
            "extra_digits": self.extra_digits,
            "salt": self.salt,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Variant:
        constants = sorted((name, Decimal(value)) for name, value in stored["constants"].items())
        counts = stored["counts"] and tuple(stored["counts"])
        sample = Sample(tuple(map(Decimal, stored["data"])), counts)
        return cls(stored["case"], tuple(constants), sample, stored["extra_digits"], stored["salt"])
