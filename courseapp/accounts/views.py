from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in from another tab outdates this one's forms. What was typed is handed back."""
    typed = [
        text
        for name, text in request.POST.items()
        if text and not name.startswith(("_", "csrf")) and "password" not in name
    ]
    return render(request, "accounts/stale_form.html", {"typed": typed}, status=403)
