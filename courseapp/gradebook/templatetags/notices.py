from django import template
from django.utils import timezone

from courseapp.courses.models import Enrolment
from courseapp.gradebook.notices import shown_notices

register = template.Library()


@register.inclusion_tag("gradebook/unread.html")
def unread_notices(enrolment: Enrolment) -> dict[str, object]:
    unread = [] if enrolment.is_staff else shown_notices(enrolment, timezone.now(), is_read=False)
    return {"enrolment": enrolment, "unread": unread}
