"""The bank as the builder lists it, with where students can have met each exercise already."""

from collections import defaultdict

from django.db.models import Count
from django.template.defaultfilters import pluralize

from courseapp.assignments.models import Assignment, Item, Kind, Variant
from courseapp.assignments.staff.building import OF_STUDENTS
from courseapp.library.models import Exercise
from exercises.markdown import Practice, parse_lecture


def exposures(assignment: Assignment) -> defaultdict[str, list[str]]:
    """By slug. To set such an exercise takes it out of those places, which a student may notice."""
    course, notes = assignment.course, defaultdict(list)
    others = Item.objects.filter(assignment__course=course).exclude(assignment=assignment)
    for slug, title in others.values_list("exercise__slug", "assignment__title"):
        notes[slug].append(f"Also in {title}")
    offered = set(course.exercises.filter(is_offered=True).values_list("slug", flat=True))
    for slug in offered - notes.keys() if assignment.kind != Kind.HOMEWORK else ():
        notes[slug].append("Offered for practice")
    for number, lecture in enumerate(course.lectures.all(), 1):
        for piece in parse_lecture(lecture.text).pieces:
            if isinstance(piece, Practice) and piece.exercise in offered:
                notes[piece.exercise].append(f"In lecture {number}")
    practice = Variant.objects.filter(OF_STUDENTS, item=None, enrolment__course=course)
    seen = practice.values_list("version__exercise__slug").annotate(
        n=Count("enrolment", distinct=True)
    )
    for slug, count in seen:
        notes[slug].append(f"Seen in practice by {count} student{pluralize(count)}")
    return notes


def unused_exercises(assignment: Assignment) -> list[Exercise]:
    return list(assignment.course.exercises.exclude(items__assignment=assignment).order_by("title"))
