"""Dates as people mean them: on the clock of the course's own time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


def days_later(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """The same time on the local clock, even if the clocks have changed in between."""
    return (moment.astimezone(zone) + timedelta(days=days)).astimezone(UTC)
