from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A person. What they may do comes from their enrolment in each course."""

    def __str__(self) -> str:
        return self.get_full_name() or self.username
