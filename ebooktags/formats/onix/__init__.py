"""ONIX for Books 2.1, 3.0 and 3.1, with reference names or short tags."""

from ebooktags.formats.onix.changes import Change, NotExportable, merge_update, record_age, with_keywords
from ebooktags.formats.onix.messages import read_message, write_onix

__all__ = [
    "Change",
    "NotExportable",
    "merge_update",
    "read_message",
    "record_age",
    "with_keywords",
    "write_onix",
]
