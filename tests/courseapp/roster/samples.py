"""The model-written exports in tests/data/rosters, and what each must yield."""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "data" / "rosters"
EXPECTED = {
    name: file["students"]
    for name, file in json.loads((FOLDER / "expected.json").read_bytes())["files"].items()
}


def sample(name):
    return (FOLDER / name).read_bytes()
