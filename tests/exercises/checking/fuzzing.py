"""Answers spliced from real ones. For a long run: python -m tests.exercises.checking.fuzzing N"""

import re
import sys
import time
from random import Random

from exercises.checking import check_formula, check_number

from .test_labelled_answers import CASES
from .test_spellings import cases

TEXTS = [case.values[1] for case in cases()]
TEXTS += [case["answer"] for case in CASES if case["id"].startswith("hurried")]
ANSWERS = [re.findall(r"\\?[A-Za-z]+|.", text) for text in TEXTS]
PIECES = sorted({piece for answer in ANSWERS for piece in answer})
PIECES += ["\0", "\n", "\ud800", "\u202e", "9999999999", "1e999999", "^9^9", "²", "①", "ß", "\\"]
VARIABLES = {"theta": (0.5, 8), "theta_star": (1, 2), "mu_hat": (-3, 3), "p": (0.1, 0.9)}


def garbled(random):
    pieces = list(random.choice(ANSWERS))
    for _ in range(random.choice([1, 1, 2, 3, 6])):
        start = random.randrange(len(pieces) + 1)
        other = random.choice(ANSWERS)
        splice = other[random.randrange(len(other)) :][: random.randrange(12)]
        new = random.choice([[], [random.choice(PIECES)], splice])
        pieces[start : start + random.choice([0, 0, 1, 1, 2, 50])] = new
    return "".join(pieces)


def checks(answer):
    yield check_number(answer, "0.35")
    yield check_formula(answer, "sum(x)/theta", VARIABLES, "real")
    yield check_formula(answer, "n*log(p)", {"p": (0.1, 0.9), "lambda": (1, 2)}, "count", ["p"])


if __name__ == "__main__":
    slowest = (0.0, "")
    for seed in range(int(sys.argv[1])):
        answer, start = garbled(Random(seed)), time.thread_time()
        list(checks(answer))
        slowest = max(slowest, (time.thread_time() - start, answer))
    print(f"Slowest three checks: {slowest[0] * 1000:.0f} ms, for {slowest[1]!r}")
