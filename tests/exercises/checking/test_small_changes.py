"""A random formula is right in every notation, and wrong once it is changed a little."""

from decimal import Decimal
from random import Random

import numpy as np

from exercises.checking import BadReferenceError, check_formula
from exercises.expressions import Aggregate, Call, Number, Symbol, evaluate, map_children, walk
from tests.exercises.expressions.trees import NOTATIONS, SCOPE, random_tree, to_text

VARIABLES = dict.fromkeys(SCOPE.variables, (0.2, 3))
NEIGHBOURS = {"add": "sub", "sub": "add", "mul": "div", "div": "mul", "log": "sqrt", "exp": "abs"}
NEIGHBOURS |= {"sum": "mean", "mean": "median", "max": "min", "min": "max", "prod": "sum"}


def nudged(node):
    match node:
        case Number(value):
            return Number(value * Decimal("1.001"))
        case Symbol(name):
            return Symbol("p" if name == "theta" else "theta")
        case Call(function, arguments) if function in NEIGHBOURS:
            return Call(NEIGHBOURS[function], arguments)
        case Aggregate(function, body, first, last) if function in NEIGHBOURS:
            return Aggregate(NEIGHBOURS[function], body, first, last)
    return Call("neg", (node,))


def changed(tree, target):
    return nudged(tree) if tree is target else map_children(tree, lambda c: changed(c, target))


def plainly_differ(a, b, random):
    """Whether they differ on most of some cases that the checker has never seen."""
    count = 0
    for size in range(2, 12):
        values = {name: random.uniform(*ends) for name, ends in VARIABLES.items()}
        sample = [random.expovariate(1) for _ in range(size)]
        first, second = evaluate(a, values, sample), evaluate(b, values, sample)
        count += np.isfinite([first, second]).all() and not np.isclose(first, second, 1e-7, 1e-9)
    return count > 5


def verdict(answer, key):
    try:
        return check_formula(answer, to_text(key), VARIABLES, "positive").verdict
    except BadReferenceError:
        return None


def test_a_random_formula_is_correct_in_each_notation():
    verdicts = [
        verdict(f"3*({notation(key)})/3", key)
        for key in (random_tree(Random(seed), 3) for seed in range(120))
        for notation in NOTATIONS
    ]
    assert set(verdicts) <= {"correct", None}
    assert verdicts.count("correct") > 500


def test_a_small_change_is_caught():
    caught = 0
    for seed in range(400):
        random = Random(seed)
        key = random_tree(random, 3)
        answer = changed(key, random.choice(list(walk(key))))
        if plainly_differ(answer, key, random):
            result = verdict(random.choice(NOTATIONS)(answer), key)
            assert result != "correct", (to_text(answer), to_text(key))
            caught += result == "incorrect"
    assert caught > 150
