"""A web worker's previews. It waits only a moment for one; the browser then asks again."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

from courseapp.authoring.confinement import Cell, Job, Report

SECONDS = 10
PATIENCE_SECONDS = 0.1

T = TypeVar("T")

CELL = Cell(SECONDS)
_awaited: dict[int, tuple[Hashable, Job[Any]]] = {}  # by draft


def preview(draft_id: int, question: Hashable, work: Callable[[Report], T]) -> T | None:
    """None until it is ready. Raises AuthorError. A newer question replaces one in the queue."""
    asked, job = _awaited.get(draft_id, (None, None))
    if job is None or asked != question:
        if job:
            job.outcome.cancel()
        job = CELL.submit(work)
        _awaited[draft_id] = question, job
    if not wait([job.outcome], PATIENCE_SECONDS).done:
        return None
    del _awaited[draft_id]
    result: T = job.outcome.result()
    return result
