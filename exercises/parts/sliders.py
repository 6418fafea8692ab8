"""Laying out sliders, so that the maximum is within reach and nothing points to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from exercises.inference.formulas import Array
from exercises.inference.intervals import Bounds
from exercises.inference.maximum import Fit

PARTIAL_REACH = 10  # partial credit runs out at this multiple of the gap for full credit
_VISIBLE_DROP = 5.0  # in log-likelihood: below this the likelihood looks like 0
_POOR_DROP = 1.2
_LAYOUTS_TRIED = 150

Lot = Callable[..., float]


@dataclass(frozen=True)
class Slider:
    name: str
    low: float
    high: float
    step: float
    start: float

    def snap(self, value: float) -> float:
        return _multiple(min(max(value, self.low), self.high), self.step)


def lay_out(fit: Fit, within: float, lot: Lot) -> list[Slider]:
    """The layout is by lot, and is drawn again while its start or its centre earns any credit."""
    spans = dict(zip(fit.estimates, extents(fit), strict=True))
    steps = {name: _step(fit, name, within) for name in spans}
    best: tuple[float, list[Slider]] = (-math.inf, [])
    for turn in range(_LAYOUTS_TRIED):
        sliders = [_slider(fit, n, spans[n], steps[n], partial(lot, turn, n)) for n in spans]
        start, centre = (drop(fit, point) for point in start_and_centre(sliders))
        # A start at likelihood 0 would give the student no slope to follow.
        is_hopeless = start > 8 * _VISIBLE_DROP
        merit = min(start / _POOR_DROP, centre / (PARTIAL_REACH * within), 1) - is_hopeless / 100
        best = max(best, (merit, sliders), key=lambda layout: layout[0])
        if merit == 1:
            break
    return best[1]


def start_and_centre(sliders: list[Slider]) -> tuple[dict[str, float], dict[str, float]]:
    centre = {slider.name: slider.snap((slider.low + slider.high) / 2) for slider in sliders}
    return {slider.name: slider.start for slider in sliders}, centre


def drop(fit: Fit, point: dict[str, float]) -> float:
    return fit.log_likelihood - fit.likelihood.at(point)


def best_stop(fit: Fit, sliders: list[Slider]) -> dict[str, float]:
    """The best point that the sliders can stop at, among those around the maximum."""
    near = [
        [slider.snap(fit.estimates[slider.name] + k * slider.step) for k in range(-2, 3)]
        for slider in sliders
    ]
    grid = np.stack(np.meshgrid(*near), axis=-1).reshape(-1, len(sliders))
    best = grid[fit.likelihood.within_space(grid).argmax()]
    return fit.likelihood.model.named(best)


def extents(fit: Fit) -> list[tuple[float, float]]:
    """For each parameter, the values over which the likelihood is visibly above 0."""
    spans = [reach(fit, name, _VISIBLE_DROP) for name in fit.estimates]
    for _ in range(3 if len(spans) == 2 else 0):
        # Where the parameters trade off, the region is longer than either section through it.
        axes = [np.linspace(2 * low - high, 2 * high - low, 31) for low, high in spans]
        grid = np.stack(np.meshgrid(*axes), axis=-1)
        seen = grid[fit.likelihood.within_space(grid) > fit.log_likelihood - _VISIBLE_DROP / 2]
        spans = [
            (seen[:, i].min(initial=a), seen[:, i].max(initial=b)) for i, (a, b) in enumerate(spans)
        ]
    return spans


def reach(fit: Fit, name: str, allowed_drop: float) -> tuple[float, float]:
    """How far one parameter alone can go each way, for no more than this drop."""
    likelihood, centre = fit.likelihood, fit.estimates[name]
    height = likelihood.along(likelihood.vector(fit.estimates), likelihood.model.names.index(name))
    offsets = (abs(centre) + likelihood.spread) * 1.3 ** np.arange(-75, 8)
    paths: Array = centre + np.outer([-1, 1], offsets)
    near = np.where(height(paths) >= fit.log_likelihood - allowed_drop, paths, centre)
    return float(near[0].min()), float(near[1].max())


def piece_holding(fit: Fit, name: str) -> Bounds:
    pieces = fit.likelihood.model.parameters[name].pieces
    return next(piece for piece in pieces if piece.low <= fit.estimates[name] <= piece.high)


def _step(fit: Fit, name: str, within: float) -> float:
    low, high = reach(fit, name, within)
    return _round_number((high - low) / 5 or 1e-3)


def _slider(fit: Fit, name: str, span: tuple[float, float], step: float, lot: Lot) -> Slider:
    top, width = fit.estimates[name], max(span[1] - span[0], 20 * step)
    below, above = (
        abs(end - top) * (0.1 + 2 * lot(side)) + width * (0.04 + 0.4 * lot(side, "margin") ** 2)
        for side, end in zip(("low", "high"), span, strict=True)
    )
    tick = max(_round_number(width / 8), step)
    low, high = tick * math.floor((top - below) / tick), tick * math.ceil((top + above) / tick)
    first, last = _stops_within(piece_holding(fit, name), low, high, step)
    start = first + round((last - first) * (0.05 + 0.9 * lot("start")))
    low, high, begin = (_multiple(stop * step, step) for stop in (first, last, start))
    return Slider(name, low, high, step, begin)


def _stops_within(bounds: Bounds, low: float, high: float, step: float) -> tuple[int, int]:
    """The first and last multiples of the step that the parameter space allows."""
    first = math.ceil(max(low, bounds.low) / step - 1e-9)
    last = math.floor(min(high, bounds.high) / step + 1e-9)
    is_first_in, is_last_in = bounds.contains(
        np.array([_multiple(k * step, step) for k in (first, last)])
    )
    return first + (not is_first_in), last - (not is_last_in)


def _round_number(size: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is at most `size`."""
    exponent = math.floor(math.log10(size))
    return max(
        n for digit in (1, 2, 5) if (n := float(f"{digit}e{exponent}")) <= size or digit == 1
    )


def _multiple(value: float, step: float) -> float:
    return float(f"{round(value / step) * step:.12g}")
