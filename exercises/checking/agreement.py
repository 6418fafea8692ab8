"""Whether two formulas are the same function.

Doubles pick out the cases in which the two may differ. Only wide arithmetic may then call them
different, so that cancellation never fails a right formula.
"""

from itertools import chain

import numpy as np

from exercises.expressions import Aggregate, Call, Constant, Expression, children, free_symbols
from exercises.expressions.doubles import Values
from exercises.expressions.traversal import reach
from exercises.expressions.tree import ZERO, call

from .targets import Leeway, Target, target_of
from .trials import Trials

_OFF_THE_SUPPORT = (ZERO, call("neg", Constant("inf")))  # A likelihood, and its log.
# In tolerances. A smaller gap is nearly always rounding, so only a few such cases are rechecked.
_BLATANT = 1e5
_SLIGHT_CASES = 2
# In steps of wide arithmetic, each of a few microseconds. Steps, unlike seconds, are repeatable.
_BUDGET = 4000
_STEPS = {
    **dict.fromkeys(("log", "exp", "pow", "sin", "cos", "tan", "atan"), 5),
    **dict.fromkeys(("gamma", "lgamma", "factorial"), 20),
    **dict.fromkeys(("choose", "erf", "Phi", "digamma"), 100),
}


def agree(answer: Expression, key: Expression, trials: Trials, leeway: Leeway = "none") -> bool:
    """Whether the answer equals the key wherever the key is defined, given the leeway."""
    target = target_of(key, trials, leeway)
    if not target.counts.any():
        raise ValueError("The key is undefined in every case.")
    return answer == key or any(_meets(each, target) for each in _completions(answer, trials))


def _completions(answer: Expression, trials: Trials) -> list[Expression]:
    """`θ^-n for θ >= max(x)` gives a support, or else repeats what the problem assumes."""
    match answer:
        case Call("where", (condition, value, Call("undefined"))):
            if not (trials.values(condition) == 1).any():
                return []
            return [value, *(call("where", condition, value, rest) for rest in _OFF_THE_SUPPORT)]
    return [answer]


def _meets(answer: Expression, target: Target) -> bool:
    if target.leeway == "constant":
        answer = _without_constants(answer, target.trials) or ZERO
    gaps = target.gaps(answer)
    return bool(gaps.max() <= 1) or not _has_real_gap(answer, target, gaps)


def _without_constants(tree: Expression, trials: Trials) -> Expression | None:
    """Drop the terms that are constant in each group, since a huge one would drown the rest."""
    if not isinstance(tree, Call) or tree.function not in ("add", "sub"):
        is_constant = trials.varied.isdisjoint(free_symbols(tree))
        return None if is_constant and trials.is_ever_finite(tree) else tree
    left, right = (_without_constants(side, trials) for side in tree.arguments)
    return Call(tree.function, (left or ZERO, right)) if right else left


def _has_real_gap(answer: Expression, target: Target, gaps: Values) -> bool:
    sizes = target.trials.batch.sizes
    budget, are_doubles_trusted = _BUDGET, True
    for place in _suspects(gaps, sizes):
        steps = _steps(answer, int(sizes[place])) * (1 if target.leeway == "none" else 2)
        is_blatant = gaps[place] > _BLATANT
        if steps > budget:
            if is_blatant and are_doubles_trusted:
                return True
            continue
        if target.differs_at(answer, place):
            return True
        budget -= steps
        are_doubles_trusted &= not is_blatant or bool(target.trials.is_degenerate[place])
    return False


def _suspects(gaps: Values, sizes: Values) -> list[int]:
    """Blatant gaps first. After the cheapest, they are spread over all the sample sizes."""
    places = np.flatnonzero(gaps > 1)
    places = places[np.argsort(sizes[places], kind="stable")]
    is_blatant = gaps[places] > _BLATANT
    blatant, slight = places[is_blatant].tolist(), places[~is_blatant].tolist()
    stride = len(blatant) // 4 + 1
    spread = chain.from_iterable(blatant[start::stride] for start in range(stride))
    return [*spread, *slight[:_SLIGHT_CASES]]


def _steps(tree: Expression, size: int, rows: int = 1) -> int:
    if isinstance(tree, Aggregate):
        terms = (rows if rows > 1 and reach(tree) else 1) * (size if tree.is_whole else size + 10)
        return terms + _steps(tree.body, size, terms)
    if not isinstance(tree, Call):
        return 1
    inner = sum(_steps(child, size, rows) for child in children(tree))
    return inner + rows * _STEPS.get(tree.function, 1)
