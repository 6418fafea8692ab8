from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from courseapp.accounts.mail import compose
from courseapp.accounts.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """To the stored address, linking to the configured host: a request chooses neither."""
        if settings.HAS_MAIL:
            details = {"user": user, "path": urlsplit(context["password_reset_url"]).path}
            compose(user.email, "accounts/letters/reset.txt", details).save()
