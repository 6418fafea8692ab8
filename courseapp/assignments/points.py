"""The one rule by which points are rounded and written."""

from decimal import ROUND_HALF_UP, Decimal


def round_points(points: Decimal) -> Decimal:
    return points.quantize(Decimal("0.01"), ROUND_HALF_UP)


def points_earned(possible: Decimal, credit: Decimal | None) -> Decimal:
    """Each problem is rounded by itself, so that the points on a page add up to its total."""
    return round_points(possible * (credit or 0))


def format_points(points: Decimal) -> str:
    return f"{round_points(points).normalize():f}"


def late_penalty(gained_late: Decimal, per_cent: int) -> Decimal:
    return round_points(gained_late * per_cent / 100)
