"""Formulas that follow from a model's family, carried over to the model's own parameters."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from exercises.expressions import Expression, Symbol, evaluate, free_symbols, substitute
from exercises.inference.algebra import simplify
from exercises.inference.calculus import differentiate, solve, terms_with
from exercises.inference.families import Argument
from exercises.inference.formulas import build, formula, starred
from exercises.inference.model import Model

# These confuse the argument with something else, which says nothing of 1/rate or sd^2.
_ABOUT_THE_ARGUMENT = ("variance-for-sd", "mean-for-rate")


@lru_cache(maxsize=1024)
def estimators(model: Model) -> dict[str, Expression]:
    """Each parameter's MLE, by invariance; empty unless every parameter has one."""
    found = {name: tree for name, label, tree in _estimators(model) if not label}
    return found if len(found) == len(model.names) else {}


def wrong_estimators(model: Model, parameter: str) -> dict[str, Expression]:
    """The family's usual mistakes, by name."""
    found = {label: tree for name, label, tree in _estimators(model) if label and name == parameter}
    if all(is_linear(tree, parameter) for tree in model.arguments.values()):
        return found
    return {label: tree for label, tree in found.items() if label not in _ABOUT_THE_ARGUMENT}


def is_linear(tree: Expression, name: str) -> bool:
    return name not in free_symbols(differentiate(tree, name))


def _estimators(model: Model) -> Iterator[tuple[str, str, Expression]]:
    """(parameter, "", its MLE), then (parameter, a mistake's name, the mistake), for each."""
    free = _free_arguments(model)
    if model.design or sorted(name for _, name in free) != sorted(model.names):
        return
    symbols = list(model.arguments)
    known = {symbol: tree for symbol, tree in model.arguments.items() if not free_symbols(tree)}
    for argument, name in free:
        if not argument.estimator or not _can_be_undone(model, argument, name):
            return
        for label, text in {"": argument.estimator, **argument.mistakes}.items():
            value = substitute(formula(text, symbols, sample=True), known)
            tree = solve(model.arguments[argument.symbol], name, value)
            if tree is not None and free_symbols(value) <= {"n"}:
                yield name, label, tree
            if not label:
                estimate = value
        known[argument.symbol] = estimate


def _can_be_undone(model: Model, argument: Argument, name: str) -> bool:
    """Whether solving gives the parameter back. It does not for theta^2 with theta negative."""
    tree = model.arguments[argument.symbol]
    undone = solve(tree, name, Symbol("y"))
    values = model.parameters[name].scatter(np.random.default_rng(0), 64, 3)
    if undone is None:
        return False
    back = evaluate(undone, {"y": evaluate(tree, {name: values})})
    return bool(np.all(np.isclose(back, values, rtol=1e-3) | np.isinf(back)))


def _free_arguments(model: Model) -> list[tuple[Argument, str]]:
    """Each argument with each parameter in it; none if an argument mixes parameters."""
    pairs = [
        (argument, name)
        for argument in (model.family.arguments if model.family else ())
        for name in model.names
        if name in free_symbols(model.arguments[argument.symbol])
    ]
    return pairs if len({argument.name for argument, _ in pairs}) == len(pairs) else []


def population_log_likelihood(model: Model) -> Expression | None:
    """E log f(X) under the starred parameters, up to a constant."""
    if model.family is None:
        return None
    return terms_with(_in_model(model, model.family.expected_log), *model.names)


def kl_divergence(model: Model) -> Expression | None:
    """From the distribution with the starred parameters to the one without."""
    if model.family is None:
        return None
    if model.family.divergence:
        return _in_model(model, model.family.divergence)
    expected = _in_model(model, model.family.expected_log)
    return simplify(build("u - v", u=at_truth(model, expected), v=expected))


def fisher_information(model: Model, name: str) -> Expression | None:
    """For one observation, where the parameter enters through a single argument."""
    entries = [argument for argument, parameter in _free_arguments(model) if parameter == name]
    if len(entries) != 1 or not entries[0].information:
        return None
    slope = differentiate(model.arguments[entries[0].symbol], name)
    information = formula(entries[0].information, given=model.arguments)
    return simplify(build("u^2 * v", u=slope, v=information))


def at_truth(model: Model, tree: Expression) -> Expression:
    return substitute(tree, {name: Symbol(starred(name)) for name in model.names})


def _in_model(model: Model, text: str) -> Expression:
    """A formula in the family's arguments and their true values, in the model's parameters."""
    true = {starred(symbol): at_truth(model, tree) for symbol, tree in model.arguments.items()}
    return simplify(formula(text, given={**model.arguments, **true}))
