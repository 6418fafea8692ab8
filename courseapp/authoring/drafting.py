"""Starting and saving drafts. No save ever replaces text that its sender has not seen."""

import re
from contextlib import suppress
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from courseapp.authoring.composing import compose
from courseapp.authoring.models import Draft, Genre, Stage
from courseapp.authoring.recipe_form import FIRST_RECIPE
from courseapp.courses.models import Course, Enrolment
from courseapp.library.models import ExerciseVersion
from exercises import AuthorError

FIRST_LECTURE = "# Untitled\n\nWrite in Markdown, with TeX between dollars: $\\hat\\theta$.\n"
TITLES = {
    Genre.EXERCISE.value: re.compile(r"""^title *= *["'](.*)(?=["'])""", re.MULTILINE),
    Genre.LECTURE.value: re.compile(r"^# (.*)", re.MULTILINE),
}
UNPUBLISHED = Q(slug="") | ~Q(text=F("base"))


def published_text(course: Course, genre: str, slug: str) -> str:
    if genre == Genre.LECTURE:
        return course.lectures.filter(slug=slug).values_list("text", flat=True).first() or ""
    versions = ExerciseVersion.objects.filter(exercise__course=course, exercise__slug=slug)
    return versions.order_by("number").values_list("text", flat=True).last() or ""


def unpublished(course: Course) -> QuerySet[Draft]:
    drafts = course.drafts.filter(UNPUBLISHED, is_discarded=False)
    return drafts.select_related("author__user").order_by("-saved_at")


def title_of(genre: str, text: str) -> str:
    """Even of a text that cannot be parsed."""
    found = TITLES[genre].search(text)
    return found[1] if found and found[1] else "Untitled"


def name_of(draft: Draft) -> str:
    typed = draft.recipe["title"].strip() if draft.in_form else ""
    return typed or title_of(draft.genre, draft.text)


def start_new(author: Enrolment, genre: str) -> Draft:
    if genre == Genre.LECTURE:
        return _create(author, genre, text=FIRST_LECTURE)
    return _create(author, genre, text=compose(FIRST_RECIPE), recipe=FIRST_RECIPE, in_form=True)


def start_edit(author: Enrolment, genre: str, slug: str, text: str) -> Draft:
    """The author's own unfinished edit, if there is one."""
    own = author.course.drafts.filter(author=author, genre=genre, slug=slug, is_discarded=False)
    resumed = own.filter(UNPUBLISHED | Q(base=text)).order_by("saved_at").last()
    recipe = _recipe_of(author.course, text)
    return resumed or _create(
        author, genre, slug=slug, text=text, base=text, recipe=recipe, in_form=bool(recipe)
    )


def start_copy(author: Enrolment, genre: str, text: str) -> Draft:
    if recipe := _recipe_of(author.course, text):
        recipe["title"] += " (copy)"
        return _create(author, genre, text=compose(recipe), recipe=recipe, in_form=True)
    return _create(author, genre, text=TITLES[genre].sub(r"\g<0> (copy)", text, count=1))


def save(draft: Draft, author: Enrolment, revision: int, **changes: Any) -> Draft:
    """If someone else saved first, theirs stands, and this goes on as a draft of its own."""
    changes["is_discarded"] = False
    if all(getattr(draft, name) == value for name, value in changes.items()):
        return draft
    current = Draft.objects.filter(pk=draft.pk, revision=revision)
    stamp = {"author": author, "revision": revision + 1, "saved_at": timezone.now()}
    is_current = current.update(**changes, **stamp)
    for name, value in (changes | stamp).items():
        setattr(draft, name, value)
    if not is_current:
        if draft.publications.exists():  # what they published is not what this one started from
            draft.base = ""
        draft.pk = None
        draft.save(force_insert=True)
    return draft


def discard(draft: Draft) -> None:
    """The next save from a tab that has it open brings it back."""
    draft.publications.filter(stage=Stage.TESTING).delete()
    Draft.objects.filter(pk=draft.pk).update(is_discarded=True)


def form_changes(recipe: dict[str, Any]) -> dict[str, Any]:
    """A form that makes no file yet is kept all the same, beside a text that says so."""
    with suppress(AuthorError):
        return {"recipe": recipe, "in_form": True, "text": compose(recipe)}
    return {"recipe": recipe, "in_form": True, "text": ""}


def current_text(draft: Draft) -> str:
    """Raises AuthorError if the form makes no file."""
    return compose(draft.recipe) if draft.in_form and not draft.text else draft.text


def fits_form(draft: Draft) -> bool:
    return bool(draft.recipe) and form_changes(draft.recipe)["text"] == draft.text


def _recipe_of(course: Course, text: str) -> dict[str, Any]:
    source = course.drafts.filter(text=text).exclude(recipe={}).last()
    return source.recipe if source and fits_form(source) else {}


def _create(author: Enrolment, genre: str, **fields: Any) -> Draft:
    return author.course.drafts.create(author=author, genre=genre, **fields)
