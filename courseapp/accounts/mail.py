"""The outbox: requests post letters, and the background process sends them."""

from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from courseapp.accounts.models import Letter

BATCH = 5
MAX_TRIES = 12
RETRY_AFTER = timedelta(minutes=5)


def compose(to: str, template: str, context: dict[str, Any]) -> Letter:
    """An unsaved letter. The template's first line is the subject."""
    subject, _, body = render_to_string(template, {**context, "site": settings.URL}).partition("\n")
    return Letter(to=to, subject=" ".join(subject.split()), body=body.lstrip())


def send_letters() -> bool:
    """A sweep: sends one batch, and says whether there may be more."""
    due = Letter.objects.filter(send_at__lte=timezone.now())
    if not (settings.HAS_MAIL and (batch := list(due.order_by("send_at")[:BATCH]))):
        return False
    try:
        with get_connection() as connection:
            for letter in batch:
                _send(letter, connection)
    except OSError as error:
        _postpone(due, error)  # all of them, or a dead server would hold up the other sweeps
        return False
    return True


def _send(letter: Letter, connection: BaseEmailBackend) -> None:
    row, now = Letter.objects.filter(pk=letter.pk), timezone.now()
    if not row.filter(send_at=letter.send_at).update(send_at=now + timedelta(seconds=30)):
        return  # another server has taken it
    try:
        EmailMessage(letter.subject, letter.body, to=[letter.to], connection=connection).send()
    except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
        _postpone(row, error)
    else:
        row.update(send_at=None, sent_at=now, body="", error="")


def _postpone(letters: QuerySet[Letter], error: Exception) -> None:
    reason = str(error) or type(error).__name__
    letters.filter(tries__gte=MAX_TRIES - 1).update(send_at=None, body="", error=reason)
    later = timezone.now() + RETRY_AFTER
    letters.exclude(send_at=None).update(send_at=later, tries=F("tries") + 1, error=reason)
