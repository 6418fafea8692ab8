"""One-time links. Whoever opens one gets a place, and never somebody's account."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courseapp.accounts.mail import compose
from courseapp.accounts.models import Letter, User
from courseapp.courses.models import Enrolment
from courseapp.roster.models import Application, Invitation, new_token

LIFETIME = timedelta(days=30)
RECOVERY_LIFETIME = timedelta(days=2)  # the place already holds somebody's work


class SpentError(Exception):
    """Another request used the link first."""


@transaction.atomic
def links_for(places: QuerySet[Enrolment]) -> list[tuple[Enrolment, Invitation]]:
    """Asking again gives the same links, so those already handed out keep working."""
    handed_out = Invitation.objects.live().filter(place__in=places, letter=None)
    handed_out.update(expires_at=timezone.now() + LIFETIME)
    known = {each.place_id: each for each in handed_out}
    links = [(place, known.get(place.pk) or _invitation(place)) for place in places]
    Invitation.objects.bulk_create(link for _, link in links if link.pk is None)
    return links


@transaction.atomic
def new_link(place: Enrolment) -> None:
    place.invitations.all().delete()
    _invitation(place).save()


@transaction.atomic
def mail_invitations(places: Sequence[Enrolment], sender: Enrolment) -> None:
    invitations = [_invitation(place) for place in places]
    for place, invitation in zip(places, invitations, strict=True):
        context = {"place": place, "sender": sender, "invitation": invitation}
        invitation.letter = compose(place.email, "roster/invitation.txt", context)
    Letter.objects.bulk_create(each.letter for each in invitations if each.letter)
    Invitation.objects.bulk_create(invitations)


def invite_to_teach() -> None:
    Invitation.objects.create(expires_at=timezone.now() + LIFETIME)


def spend(invitation: Invitation) -> None:
    """The first step in accepting, inside its transaction."""
    if invitation.place:
        invitation.place.course.lock()
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise SpentError
    if former := account_left_empty(invitation):
        User.objects.filter(pk=former.pk).update(username=new_token(), email="", is_active=False)


def grant(invitation: Invitation, user: User) -> None:
    if invitation.place:
        seat(user, invitation.place)
    else:
        User.objects.filter(pk=user.pk).update(is_teacher=True)


def seat(user: User, place: Enrolment) -> None:
    """The place moves with its work. Its former account keeps its password and other courses."""
    Enrolment.objects.filter(pk=place.pk).update(user=user)
    place.invitations.all().delete()
    Application.objects.filter(user=user, course_id=place.course_id).delete()


def account_left_empty(invitation: Invitation) -> User | None:
    """An account that has nothing but this place is closed, which frees its username."""
    former = invitation.place.user if invitation.place else None
    if former is None or former.can_create_courses or former.applications.exists():
        return None
    return former if former.enrolments.count() == 1 else None


def _invitation(place: Enrolment) -> Invitation:
    return Invitation(place=place, expires_at=_expiry(place))


def _expiry(place: Enrolment) -> datetime:
    return timezone.now() + (RECOVERY_LIFETIME if place.user_id else LIFETIME)
