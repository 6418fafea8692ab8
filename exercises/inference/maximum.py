"""Maximum likelihood estimates, or the reason why there are none."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from exercises.inference.climbing import FARTHEST, Surface, climb
from exercises.inference.formulas import Array
from exercises.inference.likelihood import Likelihood, find_edge, vary
from exercises.inference.search import Peak, find_peaks, sharpen, smooth_axes, starting_points

TIE = 1e-9  # log-likelihoods closer than this are equal
_FLAT = 1e-8  # the least curvature of a true peak, where 1 is its curvature along each axis

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Fit:
    estimates: dict[str, float]  # empty if there is no maximum
    log_likelihood: float  # the maximum, or the highest value seen on the way to the supremum
    likelihood: Likelihood = field(repr=False)
    reason: str = ""  # why there is no maximum
    ties: tuple[dict[str, float], ...] = ()  # separate peaks that are just as high
    margin: float = np.inf  # how far below the next peak is, ties aside
    on_ridge: bool = False  # the parameters can trade off against each other at no loss

    @property
    def exists(self) -> bool:
        return not self.reason

    @property
    def unique(self) -> bool:
        if not self.exists or self.ties or self.on_ridge:
            return False
        ranges = (ranges[0] for ranges in self.maximizers.values())
        return all(high - low <= 1e-6 * max(abs(low), abs(high)) for low, high in ranges)

    @cached_property
    def maximizers(self) -> dict[str, list[Range]]:
        """For each parameter, all its values that reach the maximum, as closed intervals."""
        points = [self.likelihood.vector(point) for point in (self.estimates, *self.ties) if point]
        return {
            name: [_plateau(self.likelihood, point, axis) for point in points]
            for axis, name in enumerate(self.likelihood.model.names)
        }


def confirm(likelihood: Likelihood, candidate: Mapping[str, float]) -> Fit | None:
    """A fit from a closed form, unless it is out of bounds or a point beside it is higher."""
    point = likelihood.vector(candidate)
    nudges = np.diag(1e-5 * np.where(point, np.abs(point), likelihood.spread))
    heights = likelihood.within_space(np.vstack([point, point + nudges, point - nudges]))
    top = float(heights[0])
    if not np.isfinite(top) or (
        heights.max() > top and heights.max() > top + likelihood.noise(point)
    ):
        return None
    if not likelihood.model.is_regular and likelihood.touches_open_end(point):
        return None
    return Fit(_named(likelihood, point), top, likelihood)


@np.errstate(all="ignore")
def maximize(likelihood: Likelihood) -> Fit:
    """The global maximum, by search alone."""
    best, *others = find_peaks(likelihood)
    if not likelihood.is_possible() or likelihood(best.point) == -np.inf:
        return Fit({}, -np.inf, likelihood, "No value of the parameters can give these data.")
    try:
        point, on_ridge = _settle(best)
    except _NotAttainedError as error:
        return Fit({}, best.height, likelihood, f"There is no maximum: {error}.")
    top = float(likelihood(point))
    rivals = _separate(likelihood, point, others)
    ties = [peak for peak in rivals if peak.height >= top - TIE]
    return Fit(
        _named(likelihood, point),
        top,
        likelihood,
        ties=tuple(
            _named(likelihood, p.surface.point(sharpen(p.surface, p.position))) for p in ties
        ),
        margin=min((top - peak.height for peak in rivals if peak not in ties), default=np.inf),
        on_ridge=on_ridge,
    )


class _NotAttainedError(Exception):
    """The search ended on its way to a supremum that no point reaches."""


def _settle(peak: Peak) -> tuple[Array, bool]:
    """The exact point of the highest peak, and whether it lies on a level ridge."""
    surface, likelihood = peak.surface, peak.surface.likelihood
    if not np.isfinite(peak.height) or _is_spike(likelihood, peak.point):
        raise _NotAttainedError("the likelihood grows without bound")
    position = _reach_ends(surface, peak.position)
    axes = smooth_axes(surface, position)
    if axes and np.isinf(position).any():
        position = climb(surface, position[None], axes)[0]
    on_ridge = bool(axes) and _is_on_ridge(surface, position, axes)
    point = surface.point(position if on_ridge else sharpen(surface, position))
    for axis in range(point.size):
        point[axis] = np.mean(_plateau(likelihood, point, axis))
    if not likelihood.model.is_regular and likelihood.touches_open_end(point):
        raise _NotAttainedError("the best support would have to include an end that it leaves out")
    return point, on_ridge


def _is_spike(likelihood: Likelihood, point: Array) -> bool:
    """Whether the peak is only as wide as rounding, as when an sd shrinks onto equal values."""
    nudges = np.diag(1e-13 * np.maximum(np.abs(point), 1e-100))
    drops = likelihood(point) - likelihood(np.stack([point + nudges, point - nudges]))
    least = drops.min(axis=0)
    return bool(np.any((least > 1e-2) & np.isfinite(least)))


def _reach_ends(surface: Surface, position: Array) -> Array:
    """Move onto each closed end toward which the likelihood never falls."""
    position = position.copy()
    for axis, side in enumerate(surface.box):
        floor = surface.height(position) - TIE
        beyond = position[axis] + np.array([[-2.0, -20.0], [2.0, 20.0]])
        downward, upward = (surface.height(vary(position, axis, beyond)) >= floor).all(axis=1)
        if abs(position[axis]) >= FARTHEST:
            downward, upward = position[axis] < 0, position[axis] > 0
        if downward == upward:
            continue
        end, closed = (side.low, side.low_closed) if downward else (side.high, side.high_closed)
        position[axis] = -np.inf if downward else np.inf
        if not closed or not np.isfinite(surface.height(position)):
            name = surface.likelihood.model.names[axis]
            raise _NotAttainedError(f"the likelihood keeps rising as {name} tends to {end:g}")
    return position


def _is_on_ridge(surface: Surface, position: Array, axes: list[int]) -> bool:
    """A flat direction is a level ridge if every point has one, and else a slope to infinity."""
    _, hessian, _ = surface.curvature(position[None], axes)
    bends, directions = np.linalg.eigh(hessian[0])
    if bends[0] > _FLAT:
        return False
    scores = np.nan_to_num(surface.scores(starting_points(surface), axes))
    scores /= np.linalg.norm(scores, axis=1, keepdims=True) + 1e-300
    if np.linalg.matrix_rank(scores, tol=1e-10).max() < len(axes):
        return True
    names = surface.likelihood.model.names
    moving = [
        names[axis] for axis, share in zip(axes, directions[:, 0], strict=True) if share**2 > 0.01
    ]
    raise _NotAttainedError(f"the likelihood keeps rising as {' and '.join(moving)} run away")


def _separate(likelihood: Likelihood, summit: Array, peaks: list[Peak]) -> list[Peak]:
    """Those peaks that a valley parts from the summit and from each other."""
    kept: list[Peak] = []
    for peak in (peak for peak in peaks if np.isfinite(likelihood(peak.point))):
        paths = np.linspace([summit, *(other.point for other in kept)], peak.point, 9)
        if np.all(likelihood.within_space(paths).min(axis=0) < peak.height - 1e-7):
            kept.append(peak)
    return kept


def _plateau(likelihood: Likelihood, point: Array, axis: int) -> Range:
    """How far one parameter can move each way at no loss, as a Laplace median can."""
    centre = float(point[axis])
    if likelihood.model.names[axis] not in likelihood.model.rough:
        return centre, centre
    height = likelihood.along(point, axis)
    floor = likelihood(point) - likelihood.noise(point)
    offsets = max(abs(centre), likelihood.spread) * 4.0 ** np.arange(-18, 8)
    paths = centre + np.outer([-1, 1], offsets)
    ends = []
    for path, level in zip(paths, height(paths) >= floor, strict=True):
        reach = int(np.argmin(np.append(level[:-1], False)))
        inner, outer = path[reach - 1], path[reach]
        edge = find_edge(lambda at: height(at) >= floor, inner, outer, 8) if reach else centre
        ends.append(float(edge))
    return ends[0], ends[1]


def _named(likelihood: Likelihood, point: Array) -> dict[str, float]:
    return dict(zip(likelihood.model.names, point.tolist(), strict=True))
