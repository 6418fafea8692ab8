"""The one background process. Its state is in the database, so it resumes after a kill."""

import logging
import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

import django
from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

IDLE_SECONDS = 1

Sweep = Callable[[], bool]  # does one short batch, and says whether there is more


@contextmanager
def supervised() -> Iterator[None]:
    """Keeps the process running, and starts it again if it dies."""
    stopping = Event()
    supervisor = Thread(target=_supervise, args=(stopping,))
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def run_round(sweeps: list[Sweep]) -> bool:
    """One batch of each sweep. A sweep that fails holds up no other."""
    has_more = False
    for sweep in sweeps:
        started = time.monotonic()
        try:
            is_busy = sweep()
        except Exception:
            logger.exception("The sweep %s failed, and will be tried again", sweep)
            close_old_connections()
            continue
        if is_busy:  # without a pause as long as the batch, SQLite's other writers starve
            time.sleep(min(time.monotonic() - started, IDLE_SECONDS))
            has_more = True
    return has_more


def _supervise(stopping: Event) -> None:
    while not stopping.is_set():
        process = multiprocessing.get_context("spawn").Process(target=_work, name="background")
        process.start()
        while not stopping.wait(IDLE_SECONDS) and process.is_alive():
            pass
        process.kill()
        process.join()


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the supervisor
    django.setup()
    sweeps = [import_string(path) for path in settings.SWEEPS]
    server = multiprocessing.parent_process()
    while server and server.is_alive():
        close_old_connections()
        if not run_round(sweeps):
            time.sleep(IDLE_SECONDS)
