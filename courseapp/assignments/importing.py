"""Filling a course from a folder of content, and describing its assignments for one."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.forms import model_to_dict

from courseapp.assignments.models import Assignment, Item, Kind
from courseapp.assignments.staff.building import Slot, has_begun, remove, slots_of
from courseapp.courses.models import Course
from courseapp.library.models import Exercise
from courseapp.library.publishing import publish_exercise, publish_lecture
from exercises.course import CourseContent
from exercises.outline import AssignmentPlan, ProblemPlan

NOT_SETTINGS = {"week", "problems"}


@transaction.atomic
def import_content(course: Course, content: CourseContent, term_starts: date) -> list[Assignment]:
    """Adds and updates, but never removes. Returns what students' work kept from changing."""
    others = course.lectures.exclude(slug__in=content.lectures).values_list("slug", "text")
    for position, (slug, text) in enumerate([*content.lectures.items(), *others], 1):
        publish_lecture(course, slug, text, position)
    bank = {slug: publish_exercise(course, slug, text) for slug, text in content.exercises.items()}
    if content.practice is not None:
        course.exercises.filter(slug__in=bank).update(is_offered=False)
        course.exercises.filter(slug__in=content.practice).update(is_offered=True)
    known = {each.slug: each for each in course.assignments.select_for_update()}
    kept = []
    for plan in content.assignments:
        if plan.slug not in known:
            fields = plan.model_dump(exclude=NOT_SETTINGS) | _dates(course, plan, term_starts)
            _add_items(course.assignments.create(**fields), plan, bank)
        elif not _update(known[plan.slug], plan, bank):
            kept.append(known[plan.slug])
    return kept


def plan_of(assignment: Assignment) -> AssignmentPlan:
    fields = model_to_dict(assignment, AssignmentPlan.model_fields.keys() - NOT_SETTINGS)
    for name, value in fields.items():
        if isinstance(value, datetime):
            fields[name] = datetime.fromisoformat(
                value.astimezone(assignment.course.zone).isoformat()
            )
    return AssignmentPlan.model_construct(**fields, problems=_problems_of(assignment))


def _problems_of(assignment: Assignment) -> tuple[ProblemPlan, ...]:
    return tuple(map(_problem_of, slots_of(assignment)))


def _problem_of(slot: Slot) -> ProblemPlan:
    first, slugs = slot.first, tuple(item.exercise.slug for item in slot.items)
    if slot.is_pool:
        return ProblemPlan(pool=slugs, pick=first.pick, points=first.points)
    return ProblemPlan(exercise=slugs[0], pick=1, points=first.points)


def _dates(course: Course, plan: AssignmentPlan, term_starts: date) -> dict[str, datetime]:
    """Homework is open from the start of term, and a quiz for its own week."""
    if plan.week is None:
        return {}
    week_starts = term_starts + timedelta(weeks=plan.week - 1)
    opens_on = week_starts if Kind(plan.kind) is Kind.QUIZ else term_starts
    return {
        "opens_at": datetime.combine(opens_on, time.min, course.zone),
        "due_at": datetime.combine(week_starts + timedelta(days=6), time(23, 59, 59), course.zone),
    }


def _update(assignment: Assignment, plan: AssignmentPlan, bank: Mapping[str, Exercise]) -> bool:
    """A plan by the week leaves the dates, and whatever else it does not mention."""
    fields = plan.model_dump(exclude=NOT_SETTINGS, exclude_unset=bool(plan.week))
    changes = {name: value for name, value in fields.items() if getattr(assignment, name) != value}
    has_other_problems = _problems_of(assignment) != plan.problems
    if (changes or has_other_problems) and has_begun(assignment):
        return False
    Assignment.objects.filter(pk=assignment.pk).update(**changes)
    if has_other_problems:
        for slot in slots_of(assignment):
            remove(assignment, slot)
        _add_items(assignment, plan, bank)
    return True


def _add_items(assignment: Assignment, plan: AssignmentPlan, bank: Mapping[str, Exercise]) -> None:
    numbered = enumerate(plan.problems, 1)
    places = [(slug, each, number) for number, each in numbered for slug in each.exercises]
    Item.objects.bulk_create(
        Item(
            assignment=assignment,
            position=position,
            exercise=bank[slug],
            points=problem.points,
            pool=number if problem.pool else None,
            pick=problem.pick,
        )
        for position, (slug, problem, number) in enumerate(places, 1)
    )
