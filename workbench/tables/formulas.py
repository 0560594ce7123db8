"""The apostrophe that keeps a CSV cell from being run as a formula."""

import re

# Text that has such an apostrophe already gets one more, so that removing one always restores it.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def guard(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
