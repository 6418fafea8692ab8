"""The data folder of an installation."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(data_dir: Path) -> str:
    """The installation's secret, generated at its first start and readable by its owner alone."""
    file = data_dir / "secret.key"
    if not file.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        _write_once(file, secrets.token_urlsafe(48))
    return file.read_text()


def _write_once(file: Path, text: str) -> None:
    """Of two processes that start together, one writes and both read the whole text."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft, suppress(FileExistsError):
        draft.write(text)
        draft.flush()
        file.hardlink_to(draft.name)
