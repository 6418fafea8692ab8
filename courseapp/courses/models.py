from typing import Self

from django.db import models

from courseapp.accounts.models import User


class Course(models.Model):
    title = models.CharField(max_length=200)
    time_zone = models.CharField(max_length=64, default="UTC")

    def __str__(self) -> str:
        return self.title


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class EnrolmentQuerySet(models.QuerySet["Enrolment"]):
    def of(self, user: User) -> Self:
        return self.filter(user_id=user.pk).select_related("course")

    def graded_by(self, staff: "Enrolment") -> Self:
        """The students whose work this person may see: none, unless they are staff."""
        if not staff.is_staff:
            return self.none()
        return self.filter(course_id=staff.course_id, role=Role.STUDENT)


class Enrolment(models.Model):
    """A person's place in a course. Every query for course data starts from one."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="enrolments")
    user = models.ForeignKey(User, models.PROTECT, related_name="enrolments")
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)

    objects = EnrolmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("user", "course", name="one_enrolment")]

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"

    @property
    def is_staff(self) -> bool:
        return self.role in (Role.ASSISTANT, Role.INSTRUCTOR)
