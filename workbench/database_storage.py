"""Files kept in the database, so that machines that share PostgreSQL need no shared disk."""

import io
from typing import Any

from django.core.files import File
from django.core.files.storage import Storage
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from workbench.models import FileChunk

CHUNK_BYTES = 4 * 2**20


class ChunkReader(io.RawIOBase):
    """Reads a file from start to end, with one chunk in memory."""

    def __init__(self, name: str) -> None:
        self._chunks = FileChunk.objects.filter(name=name).values_list("data", flat=True)
        self._count = self._chunks.count()
        if not self._count:
            raise FileNotFoundError(name)
        self._position = 0
        self._chunk = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (length := self._chunk.readinto(buffer)) and self._position < self._count:
            self._chunk = io.BytesIO(self._chunks.get(position=self._position))
            self._position += 1
        return length


class DatabaseStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> File:
        file = File(io.BufferedReader(ChunkReader(name)), name)
        file.size = self.size(name)
        return file

    def _save(self, name: str, content: File) -> str:
        with transaction.atomic():
            FileChunk.objects.create(name=name, position=0, data=b"")  # an empty file has a row too
            for position, data in enumerate(content.chunks(CHUNK_BYTES), 1):
                FileChunk.objects.create(name=name, position=position, data=data)
        return name

    def exists(self, name: str) -> bool:
        return FileChunk.objects.filter(name=name).exists()

    def size(self, name: str) -> int:
        return FileChunk.objects.filter(name=name).aggregate(size=Sum(Length("data"), default=0))["size"]

    def delete(self, name: str) -> None:
        FileChunk.objects.filter(name=name).delete()

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix = f"{path}/" if path else ""
        names = FileChunk.objects.filter(name__startswith=prefix, position=0).values_list("name", flat=True)
        entries = [name.removeprefix(prefix).partition("/") for name in names]
        folders = {first for first, slash, _rest in entries if slash}
        return sorted(folders), sorted(first for first, slash, _rest in entries if not slash)
