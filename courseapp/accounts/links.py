from django.conf import settings
from django.http import HttpRequest


def full_url(path: str, request: HttpRequest) -> str:
    """A link to hand out. Behind a proxy, the request does not know the public address."""
    return settings.URL + path if settings.URL else request.build_absolute_uri(path)
