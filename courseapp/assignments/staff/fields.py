"""Form fields that the staff pages share."""

from datetime import datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from courseapp.assignments.defaults import END_OF_DAY

MAX_MINUTES = 10_080  # a week


class LocalTimeField(forms.DateTimeField):
    """A time on the course's clock. Its form sets `zone`."""

    zone: ZoneInfo
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def prepare_value(self, value: Any) -> Any:
        with timezone.override(self.zone):
            return super().prepare_value(value)

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override(self.zone):  # Django refuses a time that the clocks skip or repeat
            moment: datetime | None = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2100:
            raise forms.ValidationError("Give a date between 2000 and 2100.")
        if moment and (moment.hour, moment.minute) == (END_OF_DAY.hour, END_OF_DAY.minute):
            return moment.replace(second=END_OF_DAY.second)
        return moment


def points_field(**options: Any) -> forms.DecimalField:
    return forms.DecimalField(
        min_value=Decimal("0.01"), max_value=1000, decimal_places=2, **options
    )


def minutes_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=MAX_MINUTES, **options)
