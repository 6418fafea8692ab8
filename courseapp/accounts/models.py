from typing import cast

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.utils import timezone


class User(AbstractUser):
    """A person. What they may do comes from their enrolment in each course.

    `email` holds only an address that the person has shown to be theirs, since it can reset the
    password. A superuser is an administrator, who says who may create courses.
    """

    is_teacher = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="one_username"),
            models.UniqueConstraint(
                Lower("email"), condition=~models.Q(email=""), name="one_email"
            ),
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @property
    def can_create_courses(self) -> bool:
        return self.is_teacher or self.is_superuser


class Letter(models.Model):
    """An e-mail in the outbox. No request waits for the mail server."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()  # emptied once sent, since it may hold a link that signs in
    send_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # the next try
    sent_at = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.subject}, to {self.to}"


def signed_in_user(request: HttpRequest) -> User:
    """The middleware lets no anonymous request reach a view, unless the view asks for it."""
    return cast(User, request.user)
