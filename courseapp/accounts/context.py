from django.conf import settings
from django.http import HttpRequest


def has_mail(request: HttpRequest) -> dict[str, bool]:
    return {"has_mail": settings.HAS_MAIL}
