"""Blurbs, languages and years, which every format spells in its own way."""

import html
import re
from html.entities import html5

import nh3

from recommenders.text import languages
from workbench.tables.cells import clean_text, parse_year

_BLOCKS = {"p", "br", "div", "li", "ul", "ol", "dl", "dt", "dd", "tr", "blockquote", *(f"h{n}" for n in range(1, 7))}
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "cite", "img", "table", "script", "style"}
# Known tags only: "if a<b then" and "<Untitled>" are plain text.
_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_BLOCKS | _INLINE))})(?:\s*/?>|\s+[\w:-]+=)", re.IGNORECASE)
_BREAK = re.compile(r"</?\w+>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# Parsing HTML takes quadratic time in the depth of its tags.
MAX_TAGS = 5_000

_CALIBRE_NO_DATE = "0101-"
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def _unescape(text: str) -> str:
    # Only complete entities: html.unescape alone would turn "facts&notes;" into "facts¬es;".
    return _ENTITY.sub(
        lambda entity: html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0]), text
    )


def plain_text(text: str) -> str:
    """A blurb without HTML, even if that was escaped once or twice. Paragraphs become lines."""
    if "<" not in text and "&" not in text:
        return text
    for _round in range(4):
        if _TAG.search(text):
            blocks = nh3.clean("<".join(text.split("<", MAX_TAGS)[:MAX_TAGS]), tags=_BLOCKS, attributes={})
            lines = _BREAK.split(blocks) if "<" in blocks else blocks.splitlines()
            text = "\n".join(filter(None, (" ".join(_unescape(line).split()) for line in lines)))
        elif (unescaped := _unescape(text)) != text:
            text = unescaped
        else:
            break
    return clean_text(text)


def language_code(text: str) -> str | None:
    """The two-letter code for "ger", "de-AT" or "Deutsch". Of several languages, the first."""
    word = _FIRST_WORD.search(text.lower())
    return languages.language_code(word[0][:20]) or None if word else None


def publication_year(text: str) -> int | None:
    return None if text.startswith(_CALIBRE_NO_DATE) else parse_year(text)
