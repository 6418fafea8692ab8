from functools import partial
from pathlib import Path

import pytest

from exercises.checking import check_formula, check_number

VERDICTS = {"=": "correct", "x": "incorrect", "?": "invalid"}


def checker(heading):
    reference, *settings = heading.split(" ; ")
    if not settings:
        return partial(check_number, reference=reference)
    options = {"variables": {}}
    for name, *rest in map(str.split, settings):
        if name in "+*":
            options["up_to_constant" if name == "+" else "up_to_factor"] = rest
        elif rest:
            options["variables"][name] = tuple(map(float, rest))
        else:
            options["sample"] = name
    return partial(check_formula, reference=reference, **options)


def cases():
    for line in Path(__file__).with_name("spellings.txt").read_text("utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark == ">":
            check = checker(text)
        elif mark in VERDICTS:
            yield pytest.param(check, text, VERDICTS[mark], id=text)


@pytest.mark.parametrize(("check", "answer", "verdict"), list(cases()))
def test_verdict(check, answer, verdict):
    result = check(answer)
    assert result.verdict == verdict, result
