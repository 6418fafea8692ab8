from django.db import models

import exercises
from courseapp.courses.models import Course


class Lecture(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="lectures")
    slug = models.SlugField(max_length=100)
    position = models.PositiveIntegerField()
    title = models.TextField()
    text = models.TextField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("course", "slug", name="one_lecture_slug")]

    def __str__(self) -> str:
        return self.title


class Exercise(models.Model):
    """An entry in a course's bank. Its description is that of its latest version."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="exercises")
    slug = models.SlugField(max_length=100)
    title = models.TextField()
    topics = models.JSONField(default=list)
    difficulty = models.CharField(max_length=32)
    is_offered = models.BooleanField(default=True)  # for practice, while no assignment holds it

    class Meta:
        constraints = [models.UniqueConstraint("course", "slug", name="one_exercise_slug")]

    def __str__(self) -> str:
        return self.title


class ExerciseVersion(models.Model):
    """The text of an exercise as it was published. It never changes."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        get_latest_by = "number"
        constraints = [models.UniqueConstraint("exercise", "number", name="one_version_number")]

    def __str__(self) -> str:
        return f"{self.exercise}, version {self.number}"

    def parse(self) -> exercises.Exercise:
        return exercises.Exercise.parse(self.text)
