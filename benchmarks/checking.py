"""Times the checker beside SymPy and math-verify, on the labelled answers.

    pip install -e '.[bench]'
    python -m benchmarks.checking

Each answer is seen once. Every checker first grades each reference against itself, as it would
have by a class's second submission; the cost of that first sight is reported for ours alone.
A peer is timed only on the answers that it manages to grade.
"""

import gc
import json
import logging
import signal
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import math_verify
import sympy
from sympy.parsing import sympy_parser

from exercises.checking import check_formula, check_number
from exercises.expressions import Scope, parse, to_latex
from tests.exercises.checking.extremes import EXTREMES

Case = dict[str, Any]
Checker = Callable[[str, Case], str]
Timing = dict[str, tuple[float, str]]

ANSWERS = Path(__file__).parents[1] / "tests" / "data" / "answers.jsonl"
# SymPy runs its input as Python and has no time limit.
UNSAFE_FOR_PEERS = {"hostile", "code"}
PATIENCE = 5  # seconds, as math-verify has by default
TRANSFORMATIONS = (
    *sympy_parser.standard_transformations,
    sympy_parser.implicit_multiplication_application,
    sympy_parser.convert_xor,
)


def thetahat(answer: str, case: Case) -> str:
    if case["kind"] == "number":
        return check_number(answer, case["reference"], case["rtol"]).verdict
    settings = case["variables"], case["sample"], case.get("up_to_constant")
    return check_formula(answer, case["reference"], *settings).verdict


def with_sympy(answer: str, case: Case) -> str:
    """Parse and simplify. The sample is three symbols, as SymPy has no sample of size n."""
    signal.alarm(PATIENCE)
    try:
        difference = _sympified(answer, case) - _sympified(case["reference"], case)
        if case["kind"] == "number":
            allowed = case["rtol"] * abs(_sympified(case["reference"], case))
            return "correct" if abs(difference) <= allowed else "incorrect"
        names = case.get("up_to_constant") or []
        parts = [difference.diff(_symbol(name)) for name in names] or [difference]
        return "correct" if all(sympy.simplify(part) == 0 for part in parts) else "incorrect"
    except (Exception, KeyboardInterrupt):
        return "invalid"
    finally:
        signal.alarm(0)


def _symbol(name: str) -> Any:
    return sympy.Symbol(name.replace("lambda", "lamda"), real=True)


def _sympified(text: str, case: Case) -> Any:
    x, sample = sympy.Symbol("x"), sympy.symbols("x1:4", real=True)

    def over(fold: Callable[..., Any]) -> Callable[[Any], Any]:
        return lambda body: fold(*(body.subs(x, value) for value in sample))

    names = {str(symbol): symbol for symbol in map(_symbol, case.get("variables") or ())}
    names |= {"e": sympy.E, "ln": sympy.log}
    if case.get("sample"):
        names |= {"x": x, "x_i": x, "n": sympy.Integer(3), "xbar": sum(sample) / 3}
        names |= {"sum": over(sympy.Add), "prod": over(sympy.Mul), "max": over(sympy.Max)}
        names |= {"min": over(sympy.Min), "mean": over(lambda *terms: sum(terms) / 3)}
    text = text.strip().replace("lambda", "lamda")
    return sympy_parser.parse_expr(text, names, TRANSFORMATIONS)


def with_math_verify(answer: str, case: Case) -> str:
    gold, given = (math_verify.parse(f"${text.strip('$ ')}$") for text in (case["latex"], answer))
    if not given or isinstance(given[0], str):
        return "invalid"
    return "correct" if math_verify.verify(gold, given) else "incorrect"


def timed(checker: Checker, cases: list[Case], field: str) -> Timing:
    timing = {}
    for case in cases:
        start = time.thread_time()
        verdict = checker(case[field], case)
        timing[case["id"]] = (time.thread_time() - start) * 1000, verdict
    return timing


def summary(times: list[float]) -> str:
    last = statistics.quantiles(times, n=100, method="inclusive")[-1]
    return f"{len(times):3} graded, median {statistics.median(times):7.3f} ms, p99 {last:8.2f} ms"


def report(name: str, timing: Timing, ours: Timing, cases: list[Case]) -> None:
    right = sum(timing[c["id"]][1] in (c.get("verdict_any") or [c["verdict"]]) for c in cases)
    print(f"{name}: {right} of {len(cases)} verdicts right")
    for kind in ("formula", "number"):
        ids = [case["id"] for case in cases if case["kind"] == kind]
        graded = [id_ for id_ in ids if "invalid" not in (timing[id_][1], ours[id_][1])]
        theirs, mine = ([times[id_][0] for id_ in graded] for times in (timing, ours))
        ratio = statistics.median(theirs) / statistics.median(mine)
        print(f"  {kind:8}{summary(theirs)}, {ratio:5.1f} times ours on the same answers")


def report_extremes() -> None:
    problem: Case = {"kind": "formula", "reference": "xbar", "variables": {"theta": (1, 2)}}
    problems = [problem | {"sample": "real"}, {"kind": "number", "reference": "5", "rtol": 0.001}]
    cases = [p | {"id": (p["kind"], text), "answer": text} for p in problems for text in EXTREMES]
    slowest = max(taken for taken, _ in timed(thetahat, cases, "answer").values())
    print(f"  slowest of {len(cases)} extreme answers: {slowest:.0f} ms")


def main() -> None:
    logging.disable()
    gc.freeze()  # Otherwise some check is charged for a sweep of all SymPy's objects.
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    cases = [json.loads(line) for line in ANSWERS.read_text("utf-8").splitlines()]
    references = list({(c["reference"], str(c.get("variables"))): c for c in cases}.values())
    first_sight = timed(thetahat, references, "reference")
    ours = timed(thetahat, cases, "answer")
    report("ThetaHat", ours, ours, cases)
    print(f"  new key {summary([taken for taken, _ in first_sight.values()])}")
    report_extremes()
    for case in cases:
        scope = Scope(tuple(case.get("variables") or ()), bool(case.get("sample")))
        case["latex"] = to_latex(parse(case["reference"], scope))
    safe = [case for case in cases if not UNSAFE_FOR_PEERS.intersection(case["tags"])]
    for name, peer in (("SymPy", with_sympy), ("math-verify", with_math_verify)):
        timed(peer, references, "reference" if peer is with_sympy else "latex")
        report(name, timed(peer, safe, "answer"), ours, safe)


if __name__ == "__main__":
    main()
