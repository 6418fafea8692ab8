"""Random trees, and the notations in which a student might write them."""

import re
from decimal import Decimal
from random import Random

from exercises.expressions import (
    Aggregate,
    Call,
    Constant,
    Index,
    Number,
    Observation,
    Scope,
    Symbol,
    map_children,
    to_latex,
    to_text,
)
from exercises.expressions.traversal import is_call, reach
from exercises.expressions.tree import ONE, RUNNING, SIZE, TWO, call

SCOPE = Scope(("theta", "mu0", "p", "theta_star"), sample=True)
UNARY = ["neg", "log", "exp", "sqrt", "abs", "factorial", "gamma", "Phi", "floor", "atan"]
BINARY = ["add", "sub", "mul", "div", "pow"] * 3 + ["max", "choose"]


def random_tree(random: Random, depth=4, loops=0):
    if depth == 0 or random.random() < 0.1:
        return leaf(random, loops)
    kind = random.random()

    def child():
        return random_tree(random, depth - 1, loops)

    if kind < 0.55:
        return call(random.choice(BINARY), child(), child())
    if kind < 0.75:
        return call(random.choice(UNARY), child())
    if kind < 0.82 or loops:
        test = call(random.choice(["lt", "le", "gt", "ge", "eq", "ne"]), child(), child())
        return call("ind", test) if random.random() < 0.7 else call("where", test, child(), child())
    return aggregate(random, depth)


def aggregate(random, depth):
    body = random_tree(random, depth - 1, loops=1)
    if not reach(body):
        body = call(random.choice(["add", "mul", "div"]), *random.sample([body, RUNNING], 2))
    function = random.choice(["sum", "sum", "prod", "mean", "max", "min", "median"])
    return Aggregate(function, body, *random.choice([(ONE, SIZE)] * 4 + [(TWO, SIZE)]))


def leaf(random, loops):
    return random.choice(
        [
            Number(Decimal(random.choice(["1", "2", "3", "12", "0.5", "2.25"]))),
            Symbol(random.choice([*SCOPE.variables, "n"])),
            Symbol(random.choice(SCOPE.variables)),
            Constant("pi"),
            Observation(random.choice([ONE, SIZE]), ordered=random.random() < 0.5),
            *([RUNNING] * 3 + [Index()] if loops else [Aggregate("mean", RUNNING)]),
        ]
    )


def replaced(text, replacements):
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    return text


def to_numpy(tree):
    functions = r"\b(log|exp|sqrt|abs|sum|prod|mean|median|floor|where)\("
    return replaced(to_text(tree), {r"\^": "**", functions: r"np.\1(", "x_i": "x[i]"})


def to_r(tree):
    names = {"where": "ifelse", "Gamma": "gamma", "ind": "I", r"(?<![_(.])\bn\b": "length(x)"}
    return replaced(to_text(tree), names)


def to_unicode(tree):
    signs = {"theta_star": "θ^*", "theta": "θ", "mu0": "μ₀", r"\bpi": "π", "sqrt": "√", "ind": "𝟙"}
    scripts = {r"\^2(?![\d.])": "²", "x_i": "xᵢ", r"x_\(n\)": "X₍ₙ₎", r"mean\(x\)": "x̄"}
    relations = {r"\*": "·", "-": "−", "<=": "≤", ">=": "≥", "!=": "≠", " ": "\u00a0"}
    return replaced(to_text(tree), relations | scripts | signs)


EXACT_NOTATIONS = [to_text, to_numpy, to_r, to_unicode]
NOTATIONS = [*EXACT_NOTATIONS, to_latex]


def as_typeset(tree):
    """The tree without the distinctions that a textbook does not print, such as a(bc) or (ab)c."""
    if isinstance(tree, Aggregate) and tree.function == "mean" and tree.is_whole:
        return as_typeset(call("mul", call("div", ONE, SIZE), Aggregate("sum", tree.body)))
    if is_call(tree, "add", "sub", "neg", "mul"):
        return Call("terms", tuple(terms(tree)))
    return map_children(tree, as_typeset)


def terms(tree, sign=1):
    if is_call(tree, "add", "sub"):
        left, right = tree.arguments
        return terms(left, sign) + terms(right, sign if tree.function == "add" else -sign)
    if is_call(tree, "neg"):
        return terms(tree.arguments[0], -sign)
    if not is_call(tree, "mul"):
        typeset = as_typeset(tree)
        is_expanded = is_call(typeset, "terms")
        return [(sign, typeset.arguments[0][1] if is_expanded else (typeset,))]
    factors = ()
    for side in map(terms, tree.arguments):
        sign *= side[0][0] if len(side) == 1 else 1
        factors += side[0][1] if len(side) == 1 else (tuple(side),)
    return [(sign, factors)]
