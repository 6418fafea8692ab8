from django.db import models

from courseapp.courses.models import Course, Enrolment


class Genre(models.TextChoices):
    EXERCISE = "exercise"
    LECTURE = "lecture"


class Draft(models.Model):
    """It outlives its publication, so that the next edit can start from the same form."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="drafts")
    author = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")  # who saved it last
    genre = models.CharField(max_length=16, choices=Genre)
    slug = models.SlugField(max_length=100, blank=True)  # blank until it is first published
    text = models.TextField(blank=True)
    base = models.TextField(blank=True)  # the published text that it is a change to
    recipe = models.JSONField(default=dict)  # what was typed in the form
    in_form = models.BooleanField(default=False)
    is_discarded = models.BooleanField(default=False)  # someone may still have it open
    revision = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Draft {self.pk}"


class Stage(models.TextChoices):
    TESTING = "testing"
    PUBLISHED = "published"
    REFUSED = "refused"


class Publication(models.Model):
    """A draft's text, or else a zipped course, on its way through the self-test."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="publications")
    draft = models.ForeignKey(Draft, models.CASCADE, null=True, related_name="publications")
    text = models.TextField(blank=True)
    archive = models.BinaryField(default=b"")
    is_offered = models.BooleanField(default=False)  # for practice; of an import, its new exercises
    term_starts = models.DateField(null=True)
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.TESTING, db_index=True)
    progress = models.PositiveSmallIntegerField(default=0)  # per cent
    remarks = models.JSONField(default=list)  # why it was refused, or what an import did

    def __str__(self) -> str:
        return f"Publication {self.pk}"


class Image(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="images")
    name = models.CharField(max_length=110)
    media_type = models.CharField(max_length=32)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("course", "name", name="one_image_name")]

    def __str__(self) -> str:
        return self.name
