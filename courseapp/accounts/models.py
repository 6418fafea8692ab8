from typing import cast

from django.contrib.auth.models import AbstractUser
from django.http import HttpRequest


class User(AbstractUser):
    """A person. What they may do comes from their enrolment in each course."""

    def __str__(self) -> str:
        return self.get_full_name() or self.username


def signed_in_user(request: HttpRequest) -> User:
    """The middleware lets no anonymous request reach a view, unless the view asks for it."""
    return cast(User, request.user)
