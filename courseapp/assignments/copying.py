"""A course's assignments again, for another term."""

from string import digits

from django.forms import model_to_dict
from django.utils.crypto import get_random_string

from courseapp.assignments.dates import days_later
from courseapp.assignments.models import Assignment, Item
from courseapp.courses.models import Course

DATES = ("opens_at", "due_at", "closes_at")
OF_ONE_TERM = ("id", "course", "added_minutes", "released", "has_extensions")


def copy_assignments(source: Course, target: Course, shift_days: int) -> None:
    """The target must already have the exercises, under the same slugs."""
    bank = dict(target.exercises.values_list("slug", "pk"))
    for old in source.assignments.order_by("pk"):
        new = _shifted(old, target, shift_days)
        Item.objects.bulk_create(
            Item(
                assignment=new,
                exercise_id=bank[item.exercise.slug],
                **model_to_dict(item, ["position", "points", "pool", "pick"]),
            )
            for item in old.items.select_related("exercise")
        )


def _shifted(old: Assignment, target: Course, days: int) -> Assignment:
    fields = model_to_dict(old, exclude=OF_ONE_TERM)
    if old.room_code:  # last term's class knows the old one
        fields["room_code"] = get_random_string(6, digits)
    for name in DATES:
        if fields[name]:
            local = fields[name].astimezone(old.course.zone).replace(tzinfo=target.zone)
            fields[name] = days_later(local, days, target.zone)
    return target.assignments.create(**fields)
