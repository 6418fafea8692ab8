"""The two files of answers in tests/data hold model-written, model-labelled answers."""

import json
from pathlib import Path

import pytest

from exercises.checking import check_formula, check_number

CASES = [
    json.loads(line)
    for name in ("answers.jsonl", "hurried_answers.jsonl")
    for line in (Path(__file__).parents[2] / "data" / name).read_text("utf-8").splitlines()
]
# A teaching assistant would grade these. The checker asks for them again, and must not misgrade.
REFUSED = {
    "≈ 2.47 per hour",
    "0.405 hours",
    "x@x/len(x)",
    "xbar if positive, otherwise 0",
    "b/a − 1 − ln(b/a) ≥ 0",
    "θ* ln(θ) − θ + const",
    "two thirds",
}


def checked(case):
    if case["kind"] == "number":
        return check_number(case["answer"], case["reference"], case["rtol"])
    settings = {name: case.get(name) for name in ("variables", "sample", "up_to_constant")}
    return check_formula(case["answer"], case["reference"], **settings)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_verdict_matches_the_label(case):
    result = checked(case)
    labels = case.get("verdict_any") or [case["verdict"]]
    assert result.verdict in (["invalid"] if case["answer"] in REFUSED else labels), (case, result)
    assert result.message if result.verdict == "invalid" else result.read_as
