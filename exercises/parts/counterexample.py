"""A small sample on which a wrong estimator visibly misses the top of the likelihood."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from exercises.expressions import Expression, evaluate
from exercises.inference.distribution import draw_sample
from exercises.inference.fitting import fit_with
from exercises.inference.formulas import Array
from exercises.inference.likelihood import Likelihood
from exercises.inference.maximum import Fit
from exercises.parts.part import NONE, judged, symbol
from exercises.parts.pictures import curve_picture
from exercises.parts.results import Result
from exercises.parts.sample import rounded
from exercises.parts.setting import Setting, Study
from exercises.parts.trials import estimation_samples, typical_points

_SIZES = (3, 4, 3, 4, 5, 5, 3, 4, 6, 7)
_TO_CHOOSE_FROM = 4
_VISIBLE_DROP = 0.15  # in log-likelihood


def counterexample(study: Study, parameter: str, estimator: Expression) -> Result:
    best: tuple[float, Fit, float] | None = None
    for fit in _fits(study):
        value = float(evaluate(estimator, {}, fit.likelihood.data))
        drop = fit.log_likelihood - fit.likelihood.at(fit.estimates | {parameter: value})
        if drop > 1e-9 and (best is None or drop > 2 * best[0]):
            best = drop, fit, value
        if drop > _VISIBLE_DROP:
            break
    return _shown(parameter, *best) if best else judged(NONE)


def _fits(study: Study) -> Iterator[Fit]:
    own = sorted(study.sample.doubles.tolist())
    for likelihood in _samples(study.setting):
        fit = _fitted(likelihood, tuple(study.estimators.items()))
        if fit.exists and sorted(likelihood.data.tolist()) != own:
            yield fit


@lru_cache(maxsize=8192)
def _fitted(likelihood: Likelihood, estimators: tuple[tuple[str, Expression], ...]) -> Fit:
    return fit_with(likelihood, dict(estimators))


@lru_cache(maxsize=1024)
def _samples(setting: Setting) -> list[Likelihood]:
    """Round numbers, the smallest samples first, then the trials on which the answer failed."""
    model, rng = setting.model, np.random.default_rng(3)
    points = typical_points(setting, rng, len(_SIZES) * _TO_CHOOSE_FROM)
    small = (
        min((_tidy(draw_sample(model, model.named(p), size, rng)) for p in some), key=_clumsiness)
        for some, size in zip(np.split(points, len(_SIZES)), _SIZES, strict=True)
    )
    larger = (_tidy(sample.data) for sample in estimation_samples(setting) if sample.data.size < 15)
    return [Likelihood(model, data) for data in chain(small, larger) if np.ptp(data)]


def _clumsiness(data: Array) -> float:
    return len("".join(f"{x:.10g}" for x in data)) if np.ptp(data) else math.inf


def _tidy(data: Array) -> Array:
    spread = float(np.ptp(data)) or 1.0
    return rounded(data, max(1 - math.floor(math.log10(spread)), 0)).doubles


def _shown(parameter: str, drop: float, fit: Fit, value: float) -> Result:
    likelihood, name = fit.likelihood, symbol(parameter)
    opening = f"Try it on the sample {', '.join(f'${x:.10g}$' for x in likelihood.data)}."
    if not math.isfinite(value):
        return judged(
            NONE, message=f"{opening} Your formula has no value there, but an MLE exists."
        )
    opening += f" Your formula gives ${value:.4g}$,"
    if not likelihood.model.parameters[parameter].contains(np.array(value)):
        return judged(NONE, message=f"{opening} which is not a value that {name} can take.")
    share = math.floor(1000 * math.exp(-drop)) / 10
    height = "is 0" if drop == math.inf else f"is {share:g}% of" if share else "is under 0.1% of"
    message = (
        f"{opening} where the likelihood {height}{'' if drop == math.inf else ' its maximum'}."
    )
    return Result("incorrect", message=message, picture=curve_picture(fit, parameter, value))
