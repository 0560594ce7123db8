"""Blurbs and language names, which every format spells in its own way."""

import html
import re
from html.entities import html5

import nh3

from workbench.tables.cells import clean_text

_BLOCKS = {"p", "br", "div", "li", "ul", "ol", "dl", "dt", "dd", "tr", "blockquote", *(f"h{n}" for n in range(1, 7))}
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "cite", "img", "table", "script", "style"}
# Known tags only: "if a<b then" and "<Untitled>" are plain text.
_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_BLOCKS | _INLINE))})(?:\s*/?>|\s+[\w:-]+=)", re.IGNORECASE)
_BREAK = re.compile(r"</?\w+>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# Parsing HTML takes quadratic time in the depth of its tags.
MAX_TAGS = 5_000

_LANGUAGE_NAMES = {
    "ar": "ara arabic arabisch",
    "ca": "cat catalan katalanisch",
    "cs": "cze ces czech tschechisch",
    "da": "dan danish dänisch",
    "de": "ger deu german deutsch ドイツ語",
    "el": "gre ell greek griechisch",
    "en": "eng english englisch 英語",
    "es": "spa spanish spanisch español",
    "fi": "fin finnish finnisch",
    "fr": "fre fra french französisch français フランス語",
    "hu": "hun hungarian ungarisch",
    "it": "ita italian italienisch italiano",
    "ja": "jpn japanese japanisch 日本語",
    "ko": "kor korean koreanisch",
    "la": "lat latin latein",
    "nl": "dut nld dutch niederländisch nederlands",
    "no": "nor nob norwegian norwegisch",
    "pl": "pol polish polnisch",
    "pt": "por portuguese portugiesisch português",
    "ro": "rum ron romanian rumänisch",
    "ru": "rus russian russisch",
    "sv": "swe swedish schwedisch",
    "tr": "tur turkish türkisch",
    "uk": "ukr ukrainian ukrainisch",
    "zh": "chi zho chinese chinesisch 中国語",
}
_LANGUAGES = {name: code for code, names in _LANGUAGE_NAMES.items() for name in names.split()}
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
    return _LANGUAGES.get(word[0], word[0][:20]) if word else None
