"""The folder that holds an installation's state."""

import os
import secrets
import tempfile
from pathlib import Path


def home_folder() -> Path:
    return Path(os.environ.get("HEADWORD_HOME") or "~/.headword").expanduser().resolve()


def create_private(folder: Path) -> None:
    """Create the folder for its owner alone: it holds sessions, password hashes and uploaded logs."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret(folder: Path) -> str:
    """The installation's secret key, generated on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(64))
            draft.flush()
            # A link never replaces a file, so processes that start together agree on one whole key.
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text()
    return path.read_text()
