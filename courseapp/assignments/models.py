from typing import Self

from django.db import models

import exercises
from courseapp.accounts.models import User
from courseapp.courses.models import Course, Enrolment
from courseapp.library.models import Exercise, ExerciseVersion


class Kind(models.TextChoices):
    HOMEWORK = "homework"
    QUIZ = "quiz"


class Assignment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    slug = models.SlugField(max_length=100)
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.HOMEWORK)
    description = models.TextField(blank=True)
    opens_at = models.DateTimeField()
    due_at = models.DateTimeField()
    attempts = models.PositiveIntegerField(help_text="For each part.")

    class Meta:
        constraints = [models.UniqueConstraint("course", "slug", name="one_assignment_slug")]

    def __str__(self) -> str:
        return self.title


class Item(models.Model):
    """An exercise's place in an assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()  # from 1: the problem's number
    exercise = models.ForeignKey(Exercise, models.PROTECT, related_name="items")
    points = models.DecimalField(max_digits=7, decimal_places=2)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("assignment", "position", name="one_position")]

    def __str__(self) -> str:
        return f"Problem {self.position}"


class VariantQuerySet(models.QuerySet["Variant"]):
    def of(self, user: User) -> Self:
        mine = self.filter(enrolment__user_id=user.pk)
        return mine.select_related("enrolment__course", "item__assignment", "version")


class Variant(models.Model):
    """A problem as it was drawn for one person: for an item, or else for practice."""

    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="variants")
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="variants")
    version = models.ForeignKey(ExerciseVersion, models.PROTECT, related_name="variants")
    drawn = models.JSONField()  # the data as shown, and things that the student must not see
    hints = models.JSONField(default=dict)  # how many have been taken, by part
    solution_shown_at = models.DateTimeField(null=True)
    credit = models.DecimalField(max_digits=9, decimal_places=8, null=True)  # none until tried
    revision = models.PositiveIntegerField(default=0)  # see Work.change

    objects = VariantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("enrolment", "item", name="one_graded_variant")]

    def __str__(self) -> str:
        return f"Variant {self.pk}"

    def pose(self) -> exercises.Problem:
        return self.version.parse().pose(exercises.Variant.from_json(self.drawn))


class Submission(models.Model):
    """What a student sent, and when. It is never changed or deleted."""

    variant = models.ForeignKey(Variant, models.PROTECT, related_name="submissions")
    part = models.TextField()
    answer = models.JSONField()  # the raw text of each field
    hints_taken = models.PositiveIntegerField()
    submitted_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class Verdict(models.TextChoices):
    CORRECT = "correct", "Correct"
    PARTIAL = "partial", "Partly right"
    INCORRECT = "incorrect", "Not right"
    INVALID = "invalid", "Could not be read"
    WAITING = "waiting", "Waiting to be graded"


class Grade(models.Model):
    """What grading made of a submission. It stands apart so that grading can be run again."""

    submission = models.OneToOneField(Submission, models.PROTECT, primary_key=True)
    version = models.ForeignKey(ExerciseVersion, models.PROTECT, related_name="+", db_index=False)
    verdict = models.CharField(max_length=16, choices=Verdict)
    credit = models.DecimalField(max_digits=13, decimal_places=12, default=0)
    fingerprint = models.TextField(blank=True)
    read_as = models.TextField(blank=True)
    message = models.TextField(blank=True)
    mistake = models.TextField(blank=True)
    picture = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["verdict"], condition=models.Q(verdict="waiting"), name="waiting")
        ]

    def __str__(self) -> str:
        return Verdict(self.verdict).label


class Score(models.Model):
    """A student's points for an assignment. There is none before their first attempt."""

    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="scores")
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="scores")
    points = models.DecimalField(max_digits=9, decimal_places=2, default=0)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("enrolment", "assignment", name="one_score")]

    def __str__(self) -> str:
        return f"{self.points} points"
