from django.db import models
from django.utils import timezone

from courseapp.assignments.models import Assignment, Submission, Variant
from courseapp.assignments.points import format_points
from courseapp.courses.models import Course, Enrolment
from courseapp.library.models import Exercise


class Category(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=100)
    weight = models.DecimalField(max_digits=6, decimal_places=2)
    drop_lowest = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Placement(models.Model):
    """The category in which an assignment counts. With none, it does not count."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="placements")

    def __str__(self) -> str:
        return f"{self.assignment} in {self.category}"


class Cutoff(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="cutoffs")
    letter = models.CharField(max_length=16)
    minimum = models.DecimalField(max_digits=5, decimal_places=2)  # per cent

    class Meta:
        ordering = ["-minimum"]

    def __str__(self) -> str:
        return self.letter


class TypedColumn(models.Model):
    """Marks from elsewhere, such as a paper midterm."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="typed_columns")
    title = models.CharField(max_length=200)
    possible = models.DecimalField(max_digits=7, decimal_places=2)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True)
    is_released = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def terms(self) -> str:
        released = "released" if self.is_released else "not released"
        place = f", in {self.category}" if self.category else ""
        return f"“{self.title}”, out of {format_points(self.possible)}{place}, {released}"


class TypedMark(models.Model):
    column = models.ForeignKey(TypedColumn, models.PROTECT, related_name="marks")
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="typed_marks")
    points = models.DecimalField(max_digits=9, decimal_places=2, null=True)  # none if excused

    class Meta:
        constraints = [models.UniqueConstraint("column", "enrolment", name="one_typed_mark")]

    def __str__(self) -> str:
        return f"{self.points} points"


class MarkUpload(models.Model):
    """A table of marks between its upload and its import."""

    author = models.ForeignKey(Enrolment, models.CASCADE, related_name="mark_uploads")
    column = models.ForeignKey(TypedColumn, models.CASCADE, related_name="+")
    table = models.JSONField()

    def __str__(self) -> str:
        return f"{len(self.table)} rows"


class Change(models.Model):
    """A line of the history. It is never changed or deleted."""

    author = models.ForeignKey(Enrolment, models.PROTECT, related_name="changes_made")
    student = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="changes")
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="+")
    subject = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.subject


class Notice(models.Model):
    """Tells a student of a change. It is held back until the assignment's marks are shown."""

    student = models.ForeignKey(Enrolment, models.CASCADE, related_name="notices")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    text = models.TextField()
    sent_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text


class SecondLook(models.Model):
    """A student's request that staff look again at a part."""

    variant = models.ForeignKey(Variant, models.PROTECT, related_name="second_looks")
    part = models.TextField()
    message = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)
    reply = models.TextField(blank=True)
    answered_by = models.ForeignKey(Enrolment, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "variant", "part", condition=models.Q(answered_by=None), name="one_open_request"
            )
        ]

    def __str__(self) -> str:
        return f"Request {self.pk}"


class Stage(models.TextChoices):
    CHECKING = "checking", "Checking the exercise"
    PREVIEWING = "previewing", "Preparing the preview"
    READY = "ready", "Waiting for your decision"
    APPLYING = "applying", "Regrading"
    DONE = "done", "Done"
    REFUSED = "refused", "Refused"


class Regrade(models.Model):
    """A corrected exercise on its way to the stored answers. The background process moves it."""

    author = models.ForeignKey(Enrolment, models.PROTECT, related_name="regrades")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="regrades")
    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="regrades")
    text = models.TextField()  # published only once the instructor has accepted the preview
    reason = models.TextField()
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.CHECKING)
    faults = models.TextField(blank=True)
    may_lower = models.BooleanField(default=False)
    reached = models.PositiveBigIntegerField(default=0)  # the last variant done in this stage
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Regrade of {self.exercise}"


class Outcome(models.Model):
    """What a regrade changes for one variant: first as previewed, then as done."""

    regrade = models.ForeignKey(Regrade, models.CASCADE, related_name="outcomes")
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    before = models.DecimalField(max_digits=9, decimal_places=2)
    after = models.DecimalField(max_digits=9, decimal_places=2)
    after_keeping = models.DecimalField(max_digits=9, decimal_places=2)  # if no shown mark falls
    answers = models.JSONField(default=list)  # each changed one: part, text, before, after
    obstacle = models.TextField(blank=True)  # why the variant keeps its version

    class Meta:
        constraints = [models.UniqueConstraint("regrade", "variant", name="one_outcome")]

    def __str__(self) -> str:
        return f"{self.before} to {self.after}"


class KeptCredit(models.Model):
    """Says that a grade's `staff_credit` is a floor left by a regrade, not someone's judgment."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)

    def __str__(self) -> str:
        return f"Kept credit of submission {self.pk}"
