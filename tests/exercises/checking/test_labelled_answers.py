"""tests/data/answers.jsonl holds model-written, model-labelled answers."""

import json
from pathlib import Path

import pytest

from exercises.checking import check_formula, check_number

LINES = (Path(__file__).parents[2] / "data" / "answers.jsonl").read_text("utf-8").splitlines()


def checked(case):
    if case["kind"] == "number":
        return check_number(case["answer"], case["reference"], case["rtol"])
    settings = {name: case.get(name) for name in ("variables", "sample", "up_to_constant")}
    return check_formula(case["answer"], case["reference"], **settings)


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_verdict_matches_the_label(case):
    result = checked(case)
    assert result.verdict in (case.get("verdict_any") or [case["verdict"]]), (case, result)
    assert result.message if result.verdict == "invalid" else result.read_as
