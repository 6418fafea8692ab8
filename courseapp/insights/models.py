from django.db import models

from courseapp.assignments.models import Item
from courseapp.courses.models import Enrolment
from courseapp.gradebook.models import Regrade


class Grouping(models.Model):
    """The unexplained wrong answers to a part, as the background process last grouped them."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="groupings")
    part = models.TextField()
    is_wanted = models.BooleanField(default=True)
    stamp = models.TextField(blank=True)  # of the answers that went in
    made_at = models.DateTimeField(null=True)
    groups = models.JSONField(default=list, null=True)  # of groups.StoredGroup; none after a fault

    class Meta:
        constraints = [models.UniqueConstraint("item", "part", name="one_grouping")]

    def __str__(self) -> str:
        return f"Wrong answers to {self.part}"


class Naming(models.Model):
    """A known mistake on its way into an exercise. It is deleted once its regrade is done."""

    author = models.ForeignKey(Enrolment, models.PROTECT, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, related_name="namings")
    part = models.TextField()
    formula = models.TextField()
    name = models.CharField(max_length=80)
    feedback = models.TextField()
    percent = models.PositiveSmallIntegerField(default=0)  # of the part's credit
    regrade = models.OneToOneField(Regrade, models.CASCADE, null=True, related_name="+")
    base = models.PositiveIntegerField(default=0)  # the number of the version that was added to
    fault = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
