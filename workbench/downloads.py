import tempfile
from collections.abc import Callable
from typing import IO

from django.http import FileResponse


def download(filename: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    """An attachment with what `write` writes. It waits on disk, so its size costs no memory."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=filename)
