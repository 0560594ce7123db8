"""Which queries, item ids and addresses we accept."""

import re
from urllib.parse import urlsplit

#: PostgreSQL indexes at most 2,700 bytes.
MAX_TEXT_LENGTH = 300
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd]")


def is_usable(text: str) -> bool:
    return len(text) <= MAX_TEXT_LENGTH and not CONTROL_CHARACTER.search(text)


def typed_text(text: str) -> str:
    """What a box on a page sent, fit to look up on every database."""
    return CONTROL_CHARACTER.sub(" ", text).strip()[:MAX_TEXT_LENGTH]


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc)
