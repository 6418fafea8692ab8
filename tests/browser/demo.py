"""The real `thetahat demo`, started as a user starts it."""

import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from exercises import Exercise, Variant

MANAGE = Path(__file__).parents[2] / "manage.py"
PASSWORD = "a likely story"


class Demo:
    def __init__(self, folder, port):
        self.folder = folder
        self.url = f"http://127.0.0.1:{port}"

    def sign_in(self, page, username):
        page.goto(self.url)
        self.give_password(page, username)

    def give_password(self, page, username):
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator(".account").wait_for()

    def problem_on(self, page):
        """The problem that the page shows, with its keys, which no page would give away."""
        variant = page.locator(".problem").first.get_attribute("id").removeprefix("problem-")
        with closing(sqlite3.connect(self.folder / "thetahat.sqlite3")) as database:
            text, drawn = database.execute(
                "SELECT text, drawn FROM assignments_variant AS variant"
                " JOIN library_exerciseversion AS version ON version.id = version_id"
                " WHERE variant.id = ?",
                [variant],
            ).fetchone()
        return Exercise.parse(text).pose(Variant.from_json(json.loads(drawn)))


@contextmanager
def running_demo(folder, *options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, MANAGE, "demo", f"--port={port}", f"--data-dir={folder}", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("is running at" in line for line in server.stdout)
            yield Demo(folder, port)
        finally:
            server.terminate()
