from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from exercises.checking import check_formula, check_number
from exercises.expressions import WIDE

from .extremes import EXTREMES
from .fuzzing import checks, garbled

pytestmark = pytest.mark.filterwarnings("error")


def assert_is_a_verdict(answer):
    for result in checks(answer):
        assert result.message if result.verdict == "invalid" else result.read_as, answer
        assert 0 <= result.start <= result.end <= len(answer), answer


def test_garbled_answers_get_a_verdict():
    for seed in range(3000):
        assert_is_a_verdict(garbled(Random(seed)))


def test_extreme_answers_get_a_verdict():
    for answer in EXTREMES:
        assert_is_a_verdict(answer)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("1" * 2001, "2,000 characters"),
        ("1+" * 500 + "1", "too long"),
        ("(" * 21 + "1" + ")" * 21, "nested too deeply"),
        ("1+" * 200 + "1", "too many terms"),
        ("9^9^9^9", "too large"),
    ],
)
def test_past_a_limit_the_message_says_so(answer, words):
    assert words in check_number(answer, "1").message


def test_the_deepest_answer_leaves_room_on_the_stack_for_a_web_server():
    answer = "pow(1," * 19 + "sum(" + "+".join(["x_i"] * 97) + ")" * 20

    def from_depth(depth):
        return from_depth(depth - 1) if depth else check_formula(answer, "n", sample="real")

    assert "too many terms" in from_depth(120).message


def test_a_huge_factorial_is_merely_wrong():
    assert check_number("factorial(10^9)", "1").verdict == "incorrect"


def test_threads_agree_with_one_another_and_leave_the_precision_alone():
    answers = [f"Phi({k}*theta)*Gamma(xbar^2) + 1e20 - 1e20" for k in (1, 2)] * 20

    def verdict(answer):
        return check_formula(answer, "Phi(theta)*Gamma(xbar^2)", {"theta": (0, 1)}, "unit").verdict

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(verdict, answers)) == ["correct", "incorrect"] * 20
    assert WIDE.dps == 100
