"""Which queries and item ids we store."""

import re

#: PostgreSQL indexes at most 2,700 bytes.
MAX_TEXT_LENGTH = 300
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd]")


def is_usable(text: str) -> bool:
    return len(text) <= MAX_TEXT_LENGTH and not CONTROL_CHARACTER.search(text)
