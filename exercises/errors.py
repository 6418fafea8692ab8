"""Faults in an exercise, as opposed to faults in a student's answer."""

from collections.abc import Iterator
from contextlib import contextmanager


class AuthorError(ValueError):
    """An exercise or a model is declared wrongly. The message says where, and how to mend it."""


class MisfitError(ValueError):
    """A stored variant does not fit this version of its exercise."""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Name the field in which an author's error arose."""
    try:
        yield
    except AuthorError as error:
        raise AuthorError(f"{place}: {error}") from None
