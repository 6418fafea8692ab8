"""Proving that an e-mail address is one's own. Only then can it reset the password."""

from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction

from courseapp.accounts.mail import compose
from courseapp.accounts.models import User

LIFETIME = timedelta(days=3)


def ask_to_confirm(user: User, address: str) -> None:
    token = signing.dumps(address, salt=_salt(user))
    compose(address, "accounts/letters/confirm.txt", {"user": user, "token": token}).save()


def address_in(token: str, user: User) -> str | None:
    try:
        return str(signing.loads(token, salt=_salt(user), max_age=LIFETIME))
    except signing.BadSignature:
        return None


def adopt_address(user: User, address: str) -> bool:
    """False if another account has it."""
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(email=address)
    except IntegrityError:
        return False
    user.email = address
    return True


def _salt(user: User) -> str:
    """A link serves one account, and lapses when its address or password changes."""
    return f"address:{user.pk}:{user.email}:{user.password}"
