import pytest

from exercises.checking import Case, Trials, agree
from exercises.expressions import Scope, parse

SCOPE = Scope(("theta",), sample=True)
SAMPLES = [(0.4, 1.3), (2.2, 0.1, 0.9), (0.3, 1.7, 0.6, 1.1)]
TRIALS = Trials([[Case({"theta": t}, sample) for t in (0.05, 0.8, 1.9)] for sample in SAMPLES])
UNIFORM = "(3 theta)^-n ind(max(x) <= 3 theta)"


def test_values_come_in_the_order_of_the_cases():
    values = TRIALS.values(parse("n + theta", SCOPE))
    assert values.tolist() == [n + theta for n in (2, 3, 4) for theta in (0.05, 0.8, 1.9)]
    assert TRIALS.values(parse("7", SCOPE)).tolist() == [7] * 9


@pytest.mark.parametrize(
    ("answer", "key", "leeway", "expected"),
    [
        ("theta^-n ind(max(x)/3 < theta)", UNIFORM, "factor", True),
        ("theta^-n ind(max(x)/3 < theta)", UNIFORM, "none", False),
        ("theta^-n ind(max(x)/3.0001 < theta)", UNIFORM, "factor", False),
        ("theta^-n", UNIFORM, "factor", False),
        ("log(theta^-n ind(max(x) < 3 theta))", f"log({UNIFORM})", "constant", True),
        ("-n log theta", f"log({UNIFORM})", "constant", False),
        ("2 log|theta - 1|", "2 log(theta - 1)", "none", True),
        ("2 log(theta - 1)", "log((theta - 1)^2)", "none", False),
        ("0", "exp(-1000 - theta)", "none", False),
        ("exp(-1000)/exp(theta)", "exp(-1000 - theta)", "none", True),
        ("exp(1001 + theta)", "exp(1000 + theta)", "none", False),
    ],
)
def test_agreement_on_a_callers_trials(answer, key, leeway, expected):
    assert agree(parse(answer, SCOPE), parse(key, SCOPE), TRIALS, leeway) is expected


def test_a_key_that_is_never_defined_is_refused():
    key = parse("log(-theta)", SCOPE)
    with pytest.raises(ValueError, match="undefined"):
        agree(key, key, TRIALS)
