"""Publishers' files: from a file to typed records, and back. Nothing here touches the database."""

from ebooktags.formats.records import (
    BookRecord,
    BookReference,
    OnixProduct,
    Record,
    ReviewRecord,
    SearchTermRecord,
    Skipped,
)
from ebooktags.formats.registry import FORMATS, FORMATS_BY_NAME, Format, Kind, Reading, detect

__all__ = [
    "FORMATS",
    "FORMATS_BY_NAME",
    "BookRecord",
    "BookReference",
    "Format",
    "Kind",
    "OnixProduct",
    "Reading",
    "Record",
    "ReviewRecord",
    "SearchTermRecord",
    "Skipped",
    "detect",
]
