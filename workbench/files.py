"""A local file as a stream of bytes, whether it is plain, gzipped or zipped."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from workbench.errors import UserError

MIB = 2**20
MAX_BYTES = 16 * 1024 * MIB
MAX_MEMBERS = 10_000
# Logs and feeds shrink 10 to 50 times, bombs about 1,000 times. Small files may shrink as they like.
MAX_RATIO = 250
FREE_BYTES = 32 * MIB

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
# What the standard library raises on a damaged, encrypted or oddly compressed archive.
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
# Workbooks and e-books are zips too, but their readers want them whole.
_DOCUMENT_MARKS = {"[Content_Types].xml", "mimetype", "META-INF/container.xml"}
_COMPANION_SUFFIXES = {".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".pdf", ".md", ".dtd", ".xsd", ".db"}

FilePath = str | os.PathLike[str]


def check_size(unpacked: int, packed: int) -> None:
    if unpacked > MAX_BYTES:
        raise UserError(_("The file holds more than %d GB. Split it into smaller files.") % (MAX_BYTES // 2**30))
    if unpacked > FREE_BYTES + MAX_RATIO * packed:
        raise UserError(
            _("The file unpacks to more than %d times its size. If it is genuine, unpack it first.") % MAX_RATIO
        )


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UserError(_("The file is damaged, incomplete or encrypted (%s).") % error) from error


class _Metered(io.RawIOBase):
    """Applies the size limits to what really comes out, since an archive can lie about its sizes."""

    def __init__(self, content: IO[bytes] | gzip.GzipFile, file: IO[bytes]) -> None:
        self._content, self._file, self._count = content, file, 0
        self._size = os.fstat(file.fileno()).st_size
        self.progress = 0.0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _unpacking():
            data = self._content.read(len(buffer))
        self._count += len(data)
        position = self._file.tell()
        check_size(self._count, position)
        self.progress = min(1.0, position / max(self._size, 1))
        buffer[: len(data)] = data
        return len(data)


class Stream(io.BufferedReader):
    """Unpacked bytes, read forwards only. `member` is the name inside a zip, else empty."""

    def __init__(self, content: IO[bytes] | gzip.GzipFile, file: IO[bytes], member: str = "") -> None:
        self._metered = _Metered(content, file)
        super().__init__(self._metered, buffer_size=MIB // 4)
        self.member = member

    @property
    def progress(self) -> float:
        """The share of the file on disk that has been read, from 0 to 1."""
        return self._metered.progress


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """A zip within the limits. zipfile never reads a member past the size that it declares."""
    with _unpacking():
        archive = zipfile.ZipFile(file)
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise UserError(_("The zip holds more than %d files. Split it into smaller ones.") % MAX_MEMBERS)
    check_size(sum(member.file_size for member in members), os.fstat(file.fileno()).st_size)
    # Only deflate is unpacked in bounded steps; a few bytes of bzip2 become gigabytes in one call.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UserError(_("The zip uses an unusual compression method. Unpack it first."))
    return archive


def open_member(archive: zipfile.ZipFile, name: str, file: IO[bytes]) -> Stream:
    with _unpacking():
        return Stream(archive.open(name), file, name)


def _holds_data(name: str) -> bool:
    path = PurePosixPath(name.lower())
    hidden = any(part.startswith((".", "__macosx")) for part in path.parts)
    return not (hidden or name.endswith("/") or path.suffix in _COMPANION_SUFFIXES or path.stem == "readme")


def open_files(path: FilePath, *, single: bool = False) -> Generator[Stream, None, None]:
    """Each data file in a zip, in order of name; for any other file, its content."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (errors of the caller's own must not be caught here)
    except OSError as error:
        raise UserError(_("Cannot open %(path)s: %(why)s.") % {"path": path, "why": error.strerror}) from error
    with file:
        if not file.seekable():
            raise UserError(_("%s is a pipe. Save its content as a file first.") % path)
        check_size(size := os.fstat(file.fileno()).st_size, size)
        magic = file.peek(4)[:4]
        if magic.startswith(GZIP_MAGIC):
            yield Stream(gzip.GzipFile(fileobj=file), file)
        elif magic == ZIP_MAGIC and _DOCUMENT_MARKS.isdisjoint((archive := open_zip(file)).namelist()):
            names = sorted(filter(_holds_data, set(archive.namelist())))
            if not names:
                raise UserError(_("The zip holds no data file."))
            if single and len(names) > 1:
                raise UserError(_("The zip holds several files (%s). Import each by itself.") % ", ".join(names[:5]))
            for name in names:
                member = open_member(archive, name, file)
                # A folder of rotated logs holds gzipped ones.
                is_gzipped = member.peek(2).startswith(GZIP_MAGIC)
                yield Stream(gzip.GzipFile(fileobj=member), file, name) if is_gzipped else member
        else:
            file.seek(0)
            yield Stream(file, file)


@contextmanager
def open_file(path: FilePath) -> Iterator[Stream]:
    """The content of a plain file, a gzipped one, or a zip of one. The name plays no part."""
    with closing(open_files(path, single=True)) as streams:
        yield next(streams)


def encoding_of(sample: bytes, candidates: list[str], is_whole: bool) -> str:
    """Which of the candidates a text is written in, judged by the whole of it or by its start."""
    if not is_whole:
        # Cut after a line or a tag, and at an even length for UTF-16, so that no character is cut in half.
        sample = sample[: (max(map(sample.rfind, b"\n\r>")) + 1) & ~1 or None]
    matches = from_bytes(sample, cp_isolation=candidates, threshold=10.0, preemptive_behaviour=False)
    # Bytes that are valid UTF-8 are UTF-8, however unlikely the text looks.
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf_8"
    if best := matches.best():
        return best.encoding
    raise UserError(_("The file is not text in a known encoding. Save it as UTF-8, or a table as XLSX."))
