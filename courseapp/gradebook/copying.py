from courseapp.courses.models import Course
from courseapp.gradebook.models import Placement


def copy_scheme(source: Course, target: Course) -> None:
    """Copies categories, cut-offs and empty typed columns. The assignments are already there."""
    categories = {
        each.pk: target.categories.create(
            name=each.name, weight=each.weight, drop_lowest=each.drop_lowest
        )
        for each in source.categories.all()
    }
    for cutoff in source.cutoffs.all():
        target.cutoffs.create(letter=cutoff.letter, minimum=cutoff.minimum)
    for column in source.typed_columns.all():
        category = categories.get(column.category_id or 0)
        target.typed_columns.create(title=column.title, possible=column.possible, category=category)
    placements = Placement.objects.filter(assignment__course=source)
    placed = dict(placements.values_list("assignment__slug", "category"))
    Placement.objects.bulk_create(
        Placement(assignment=each, category=categories.get(placed[each.slug]))
        for each in target.assignments.filter(slug__in=placed)
    )
