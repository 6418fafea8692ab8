"""The web server, and the background process beside it."""

import socket
import time
from collections.abc import Callable
from threading import Thread

from django.core.management import CommandError, call_command
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from courseapp import background

HOST = "127.0.0.1"


def require_free(port: int) -> None:
    """Granian would share a port with another of its kind, and split the requests with it."""
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot use port {port}: choose another with --port.") from error


def prepare() -> None:
    call_command("migrate", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False, ignore_patterns=["htm*x-4*"])


def serve(port: int, on_ready: Callable[[], None]) -> None:
    connections.close_all()  # only the workers use the database from here on
    server = Granian(
        "courseapp.wsgi:application",
        address=HOST,
        port=port,
        interface=Interfaces.WSGI,
        workers=2,
        blocking_threads=1,  # more threads only contend for SQLite's one writer
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    )
    Thread(target=_when_listening, args=(port, on_ready), daemon=True).start()
    with background.supervised():
        server.serve()


def _when_listening(port: int, then: Callable[[], None]) -> None:
    """Granian's start-up hook runs before any worker is there to answer."""
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return then()
        time.sleep(0.05)
