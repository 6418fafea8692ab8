"""Whether a search ended at a maximum, at a closed end, or on its way to a mere supremum."""

import numpy as np

from exercises.inference.climbing import FARTHEST, Surface, climb, plateau
from exercises.inference.formulas import Array
from exercises.inference.likelihood import Likelihood, vary
from exercises.inference.search import Peak, sharpen, smooth_axes, starting_points

TIE = 1e-9  # log-likelihoods closer than this are equal
_FLAT = 1e-6  # of the curvature along the axes; a flatter direction may lead to no peak


class NotAttainedError(Exception):
    """The search ended on its way to a supremum that no point reaches."""


def settle(peak: Peak) -> tuple[Array, bool]:
    """The exact point of the highest peak, and whether it lies on a level ridge."""
    surface, likelihood = peak.surface, peak.surface.likelihood
    if _is_spike(likelihood, peak.point):
        raise NotAttainedError("the likelihood grows without bound")
    position = _reach_ends(surface, peak.position)
    axes = smooth_axes(surface, position)
    if axes and np.isinf(position).any():
        position = climb(surface, position[None], axes)[0]
    on_ridge = bool(axes) and _is_on_ridge(surface, position, axes)
    point = surface.point(position if on_ridge else sharpen(surface, position))
    for axis in range(point.size):
        point[axis] = np.mean(plateau(likelihood, point, axis))
    if not likelihood.model.is_regular and likelihood.touches_open_end(point):
        raise NotAttainedError("the best support would have to include an end that it leaves out")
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
        name = surface.likelihood.model.names[axis]
        # Only a rough likelihood can stay level for a long way and then fall.
        strides = [2, 20] if name in surface.likelihood.model.rough else [1, 2]
        beyond = position[axis] + np.outer([-1, 1], strides)
        downward, upward = (
            row.all() for row in surface.height(vary(position, axis, beyond)) >= floor
        )
        is_idle = (surface.height(vary(position, axis, np.array([-0.7, 0.9]))) >= floor).all()
        if abs(position[axis]) >= FARTHEST or (downward and upward and not is_idle):
            downward, upward = position[axis] < 0, position[axis] > 0
        if downward == upward:
            continue
        end, closed = (side.low, side.low_closed) if downward else (side.high, side.high_closed)
        position[axis] = -np.inf if downward else np.inf
        if not closed or not np.isfinite(surface.height(position)):
            raise NotAttainedError(f"the likelihood keeps rising as {name} tends to {end:g}")
    return position


def _is_on_ridge(surface: Surface, position: Array, axes: list[int]) -> bool:
    """A flat direction far out is a slope to infinity, unless every point has one."""
    _, hessian, units = surface.curvature(position[None], axes)
    bends, directions = np.linalg.eigh(hessian[0])
    if bends[0] > _FLAT:
        return False
    if _scores_differ(surface, position[None], axes, 1e-8) and _falls_both_ways(
        surface, position, axes, directions[:, 0] / units[0]
    ):
        return False
    if _is_near_data(surface, position) or not _scores_differ(
        surface, starting_points(surface), axes, 1e-10
    ):
        return True
    names = surface.likelihood.model.names
    moving = [
        names[axis] for axis, share in zip(axes, directions[:, 0], strict=True) if share**2 > 0.01
    ]
    raise NotAttainedError(f"the likelihood keeps rising as {' and '.join(moving)} run away")


def _is_near_data(surface: Surface, position: Array) -> bool:
    columns = [surface.likelihood.data, *surface.likelihood.design.values()]
    return bool(np.abs(surface.point(position)).max() <= 2 * min(np.abs(c).max() for c in columns))


def _scores_differ(surface: Surface, positions: Array, axes: list[int], tolerance: float) -> bool:
    """Whether, at any of these points, no parameter's effect is a mixture of the others'."""
    scores = np.nan_to_num(surface.scores(positions, axes))
    scores /= np.linalg.norm(scores, axis=1, keepdims=True) + 1e-300
    return bool(np.linalg.matrix_rank(scores, tol=tolerance).max() == len(axes))


def _falls_both_ways(surface: Surface, position: Array, axes: list[int], heading: Array) -> bool:
    """Go a long step each way along a nearly flat direction, and climb back onto its crest."""
    lead = int(np.abs(heading).argmax())
    steps = np.tile(position, (2, 1))
    steps[:, axes] += np.outer([-1.5, 1.5], heading / heading[lead])
    others = [axis for axis in axes if axis != axes[lead]]
    crests = climb(surface, steps, others) if others else steps
    return bool(np.all(surface.height(crests) < surface.height(position) - 1e-7))
