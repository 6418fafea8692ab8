"""Local ascent of a log-likelihood, from several starting points at once."""

from collections.abc import Sequence

import numpy as np

from exercises.inference.formulas import Array, Mask
from exercises.inference.intervals import Bounds
from exercises.inference.likelihood import Likelihood, find_edge, vary

FARTHEST = 300.0  # e^300 can still be squared in doubles
_IMPOSSIBLE = -1e150
_LONGEST_STEP = 3.0
_PATIENCE, _NEARLY_BEST = 300, 0.3  # an ascent stops if that many more steps would leave it lower
_STRIDES = 2.0 ** np.array([2, 1, 0, -1, -2, -3, -4, -6, -8, -11, -15])


class Surface:
    """The log-likelihood over one box of the parameter space, stretched over all of R^k."""

    def __init__(self, likelihood: Likelihood, box: Sequence[Bounds]) -> None:
        self.likelihood = likelihood
        self.box = box

    def point(self, positions: Array) -> Array:
        columns = [side.from_line(positions[..., axis]) for axis, side in enumerate(self.box)]
        return np.stack(columns, axis=-1)

    def height(self, positions: Array) -> Array:
        """Impossible points are ranked by how nearly they cover the data, to lead a search in."""
        points = self.point(positions)
        heights = self.likelihood(points)
        heights[heights == np.inf] = -np.inf  # from cancellation, as in 1/(exp(t) - 1) at a tiny t
        if self.likelihood.model.is_regular:
            return heights
        shortfall = self.likelihood.shortfall(points)
        return np.where(shortfall > 0, _IMPOSSIBLE * shortfall, heights)

    def scores(self, positions: Array, axes: list[int]) -> Array:
        slopes = np.stack([self.box[axis].slope(positions[..., axis]) for axis in axes], axis=-1)
        return self.likelihood.scores(self.point(positions), axes) * slopes[..., None, :]

    def curvature(self, positions: Array, axes: list[int]) -> tuple[Array, Array, Array]:
        """The gradient and the negated Hessian, in units that give the latter a unit diagonal."""
        weights, scores = self.likelihood.weights, self.scores(positions, axes)
        gaps = np.clip(1e-5 / np.sqrt(np.nan_to_num(weights @ scores**2)), 1e-12, 1e-5)
        shifts = gaps[..., None] * np.eye(positions.shape[-1])[axes]
        around = positions[:, None, :] + np.stack([-shifts, shifts])
        behind, ahead = weights @ self.scores(around, axes)
        hessian = np.nan_to_num((behind - ahead) / (2 * gaps[..., None]), posinf=0, neginf=0)
        units = np.sqrt(np.abs(np.diagonal(hessian, axis1=-2, axis2=-1))) + 1e-150
        hessian = (hessian + hessian.mT) / (2 * units[..., None] * units[..., None, :])
        gradient = np.nan_to_num(weights @ scores, posinf=0, neginf=0)
        return gradient / units, np.clip(np.nan_to_num(hessian), -1e6, 1e6), units


def _newton_step(surface: Surface, positions: Array, axes: list[int], held: Mask) -> Array:
    """Newton's step, turned uphill where the surface is not concave."""
    gradient, hessian, units = surface.curvature(positions, axes)
    free = ~held[:, axes]
    gradient = gradient * free
    hessian = np.where(free[:, None] & free[..., None], hessian, np.eye(len(axes)))
    bends, directions = np.linalg.eigh(hessian)
    along = (gradient[:, None, :] @ directions)[:, 0] / np.maximum(np.abs(bends), 1e-13)
    step = np.zeros_like(positions)
    step[:, axes] = np.nan_to_num((directions @ along[..., None])[..., 0] / units) * free
    longest = np.abs(step).max(axis=-1, keepdims=True)
    shortened: Array = step / np.maximum(longest / _LONGEST_STEP, 1)
    return shortened


def climb(
    surface: Surface,
    starts: Array,
    axes: list[int],
    held: Mask | None = None,
    most_steps: int = 300,
) -> Array:
    """Damped Newton ascent from each row of `starts`, in the axes that it does not have `held`."""
    held = np.zeros(starts.shape, bool) if held is None else held
    positions, heights = starts.copy(), surface.height(starts)
    active = np.flatnonzero(np.isfinite(heights))
    for _ in range(most_steps):
        if not active.size:
            break
        steps = _newton_step(surface, positions[active], axes, held[active])
        tried = positions[active, None] + _STRIDES[:, None] * steps[:, None]
        tried[..., axes] = np.clip(tried[..., axes], -FARTHEST, FARTHEST)
        reached = surface.height(tried)
        best = np.arange(active.size), reached.argmax(axis=1)
        gains = reached[best] - heights[active]
        moved = active[gains > 0]
        positions[moved], heights[moved] = tried[best][gains > 0], reached[best][gains > 0]
        could_win = heights[active] + _PATIENCE * gains > heights.max() - _NEARLY_BEST
        active = active[(gains > 1e-11) & could_win]
    return positions


def polish(surface: Surface, position: Array, axes: list[int]) -> Array:
    """Solve score = 0. Comparing heights alone settles only half of a double's digits."""
    floor = surface.height(position) - 100 * surface.likelihood.noise(surface.point(position))
    none_held = np.zeros((1, position.size), bool)
    for _ in range(2):
        closer = position + _newton_step(surface, position[None], axes, none_held)[0]
        if not surface.height(closer) >= floor:
            break
        position = closer
    return position


def zoom(surface: Surface, position: Array, axis: int, low: Array, high: Array) -> Array:
    """The top of each bracket along one axis. It needs no derivative, so corners are exact."""
    rows = np.arange(low.size)
    for _ in range(11):
        grid = np.linspace(low, high, 49, axis=-1)
        top = surface.height(vary(position, axis, grid)).argmax(axis=-1)
        low, high = grid[rows, np.maximum(top - 1, 0)], grid[rows, np.minimum(top + 1, 48)]
    return vary(position, axis, grid[rows, top])


def crawl(surface: Surface, position: Array) -> Array:
    """Nelder and Mead's ascent, for a ridge with a corner that runs along no axis."""
    from scipy.optimize import minimize  # slow to import, and seldom needed

    # SciPy's first simplex is 5% of the start, which here makes it 0.1 wide wherever that is.
    def depth(trial: Array, *_: object, **__: object) -> float:
        return -float(surface.height(position + 2 * (trial - 1)))

    found = minimize(depth, np.ones_like(position), method="Nelder-Mead", tol=1e-12)
    crawled: Array = np.clip(position + 2 * (found.x - 1), -FARTHEST, FARTHEST)
    return crawled


def plateau(likelihood: Likelihood, point: Array, axis: int) -> tuple[float, float]:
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
