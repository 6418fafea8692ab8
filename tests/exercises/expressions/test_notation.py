from pathlib import Path

import pytest

from exercises.checking import check_formula, check_number
from exercises.expressions import NOTATION

EXAMPLES = [example for section in NOTATION for example in section.examples]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.meaning)
def test_the_spellings_of_an_example_agree(example):
    variables = dict.fromkeys(example.scope.variables, (0.2, 3))
    sample = "positive" if example.scope.sample else None
    for spelling in (*example.spellings, example.latex):
        if variables:
            result = check_formula(spelling, example.spellings[0], variables, sample)
        else:
            result = check_number(spelling, example.spellings[0], rtol=0)
        assert result.verdict == "correct", (spelling, result)


def documented_readings():
    """The rows of docs/notation.md that give a text and how it is read."""
    for line in (Path(__file__).parents[3] / "docs" / "notation.md").read_text("utf-8").split("\n"):
        cells = [cell.strip() for cell in line.split(" | ")]
        if line.startswith("| `") and len(cells) > 1 and cells[1].startswith(("`", "Invalid")):
            for text in cells[0].split("`")[1::2]:
                yield text, cells[1].split("`")[1] if cells[1][0] == "`" else None


@pytest.mark.parametrize(("text", "reading"), list(documented_readings()))
def test_the_docs_say_how_a_text_is_read(text, reading):
    variables = dict.fromkeys(("theta", "theta_star", "mu", "sigma", "lambda"), (0.2, 0.9))
    result = check_formula(text, reading or "1", variables, "positive")
    assert result.verdict == ("correct" if reading else "invalid"), result
