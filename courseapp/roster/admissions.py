"""Requests made at the join link.

Anyone can type anyone's name and ID. So a request takes a place only on a confirmed e-mail
address, or on an instructor's word.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction

from courseapp.accounts.models import User
from courseapp.courses.models import Course, Enrolment
from courseapp.roster.invitations import seat
from courseapp.roster.listing import Person
from courseapp.roster.matching import Directory, keys_of
from courseapp.roster.models import Application

MAX_WAITING = 2_000
DETAILS = ("first_name", "last_name", "email", "student_id")


@dataclass(frozen=True)
class Claim:
    application: Application
    place: Enrolment | None  # on the roster, with these details
    is_contested: bool  # another request gives them too

    @property
    def key(self) -> str:
        """A tick lapses if the roster has since changed what it would do."""
        return f"{self.application.pk}-{self.place.pk if self.place else 'new'}"

    @property
    def is_blocked(self) -> bool:
        place = self.place
        return place is not None and bool(place.user_id or place.is_staff or place.is_dropped)


def claims_in(course: Course) -> list[Claim]:
    waiting = course.applications.select_related("user").order_by("last_name", "first_name", "pk")
    if not waiting:
        return []
    directory = Directory(course.enrolments.people())
    places = {each: _place_claimed(_person(each), directory) for each in waiting}
    marks = {each: [*keys_of(_person(each)), *filter(None, [places[each]])] for each in waiting}
    counts = Counter(mark for own in marks.values() for mark in own)
    return [Claim(each, places[each], any(counts[m] > 1 for m in marks[each])) for each in waiting]


@transaction.atomic
def admit(course: Course, keys: Collection[str]) -> int:
    """Of requests that contest a place, one can be admitted at a time."""
    course.lock()
    ticked = [each for each in claims_in(course) if each.key in keys and not each.is_blocked]
    if sum(each.is_contested for each in ticked) > 1:
        ticked = [each for each in ticked if not each.is_contested]
    for claim in ticked:
        seat(claim.application.user, claim.place or _new_place(claim.application))
    return len(ticked)


def refuse(course: Course, keys: Collection[str]) -> int:
    ticked = [each.application.pk for each in claims_in(course) if each.key in keys]
    return course.applications.filter(pk__in=ticked).delete()[0]


def admit_by_address(user: User) -> None:
    for course in Course.objects.filter(applications__user=user, archived_at=None):
        take_own_place(user, course)


@transaction.atomic
def take_own_place(user: User, course: Course) -> bool:
    course.lock()
    place = own_place(user, course)
    if place:
        seat(user, place)
    return place is not None


def own_place(user: User, course: Course) -> Enrolment | None:
    free = course.enrolments.students().filter(user=None)
    return free.filter(email__iexact=user.email).first() if user.email else None


def _person(application: Application) -> Person:
    return Person(**{name: getattr(application, name) for name in DETAILS})


def _place_claimed(person: Person, directory: Directory) -> Enrolment | None:
    """Where the details fit several, one that is taken: that blocks the request."""
    fitting = directory.identified(person) or directory.namesakes(person)
    return max(fitting, key=lambda each: (each.user_id is not None, -each.pk), default=None)


def _new_place(application: Application) -> Enrolment:
    details = {name: getattr(application, name) for name in DETAILS}
    return Enrolment.objects.create(
        course_id=application.course_id, is_self_described=True, **details
    )
