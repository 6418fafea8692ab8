"""Text that was typed but not stored, carried through a redirect or a sign-in."""

from dataclasses import asdict, dataclass

from django.http import HttpRequest

from exercises.parts.forms import Question


@dataclass(frozen=True)
class Unsent:
    part: str
    fields: dict[str, str]
    notice: str = ""

    def answer_to(self, question: Question) -> dict[str, str]:
        return {name: self.fields.get(name, "") for name in question.fields}


def typed_in(request: HttpRequest, part_id: str) -> Unsent:
    """Ticked boxes are joined by commas. PostgreSQL cannot store the null character."""
    fields = {name: ",".join(texts).replace("\0", "\ufffd") for name, texts in request.POST.lists()}
    return Unsent(part_id, fields)


def hold(request: HttpRequest, variant_id: int, unsent: Unsent) -> None:
    request.session[f"unsent-{variant_id}"] = asdict(unsent)


def release(request: HttpRequest, variant_id: int) -> Unsent | None:
    held = request.session.pop(f"unsent-{variant_id}", None)
    return Unsent(**held) if held else None
