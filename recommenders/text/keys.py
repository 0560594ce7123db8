"""The identity of a tag, search term or query."""

import unicodedata


def tidy(text: str) -> str:
    """A display spelling: composed characters and single spaces, otherwise as typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(text: str) -> str:
    """What two spellings must share to be one term: NFKC, folded case and single spaces."""
    # Folding case can undo a composition (ǰ, ΐ), and a key must be its own key.
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())
