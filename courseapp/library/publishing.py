"""Putting lectures and exercises into a course."""

from django.db import transaction

import exercises
from courseapp.courses.models import Course
from courseapp.library.models import Exercise, Lecture
from exercises.markdown import parse_lecture


def publish_exercise(course: Course, slug: str, text: str) -> Exercise:
    """Changed text becomes a new version. Variants that are already drawn keep theirs."""
    parsed = exercises.Exercise.parse(text)
    description = {"title": parsed.title, "topics": parsed.topics, "difficulty": parsed.difficulty}
    with transaction.atomic():
        exercise, _ = course.exercises.update_or_create(slug=slug, defaults=description)
        latest = exercise.versions.order_by("number").last()
        if latest is None or latest.text != text:
            exercise.versions.create(number=latest.number + 1 if latest else 1, text=text)
    return exercise


def publish_lecture(course: Course, slug: str, text: str, position: int) -> Lecture:
    fields = {"title": parse_lecture(text).title, "text": text, "position": position}
    return course.lectures.update_or_create(slug=slug, defaults=fields)[0]
