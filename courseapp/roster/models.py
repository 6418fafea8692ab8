import secrets
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import Letter, User
from courseapp.courses.models import Course, Enrolment


def new_token() -> str:
    return secrets.token_hex(16)  # no punctuation for a mail program to cut off


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def live(self) -> Self:
        """Correcting a place's address cancels what was sent to the wrong one."""
        is_open = Q(place__is_dropped=False, place__course__archived_at=None)
        is_well_addressed = Q(letter=None) | Q(letter__to=F("place__email"))
        to_a_place = is_open & is_well_addressed
        return self.filter(Q(place=None) | to_a_place, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A one-time link to a place in a course or, with no place, to the right to create courses.

    One that went in a letter is never shown to staff, so it proves that letter's address.
    """

    token = models.CharField(max_length=32, unique=True, default=new_token)
    place = models.ForeignKey(Enrolment, models.CASCADE, null=True, related_name="invitations")
    letter = models.OneToOneField(Letter, models.CASCADE, null=True)
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])


class Application(models.Model):
    """A request made at the join link. Its details are the applicant's word and no more."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="applications")
    first_name = models.CharField(max_length=150, blank=True)
    last_name = models.CharField(max_length=150)
    email = models.EmailField("e-mail", blank=True)
    student_id = models.CharField("student ID", max_length=150, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("course", "user", name="one_application")]

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Upload(models.Model):
    """A roster between its upload and its import."""

    instructor = models.OneToOneField(Enrolment, models.CASCADE, primary_key=True)
    table = models.JSONField()

    def __str__(self) -> str:
        return f"{len(self.table)} rows"
