"""XML from strangers, as a stream: nothing outside the file is ever read, and no entity can grow."""

import codecs
import html
import re
from collections.abc import Iterator
from functools import cache
from html.entities import html5
from typing import IO, TypeAlias

from django.utils.translation import gettext as _
from lxml import etree

from workbench.errors import UserError
from workbench.files import MIB, encoding_of
from workbench.tables.cells import clean_text

Element: TypeAlias = etree._Element

BLOCK_BYTES = MIB // 2
MAX_RECORD_BYTES = 4 * MIB

_DECLARED_ENCODING = re.compile(rb"""\W{0,20}<\?xml[^>]{0,50}encoding\s*=\s*["']([\w.-]+)""")
_DECLARABLE = re.compile(r"iso8859-\d+|cp125\d|cp932|shift_jis|euc_jp|mac-roman")
_PROLOG = re.compile(r"(?:[\s\ufeff]++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+", re.DOTALL)
_ENTITY_DECLARATION = re.compile(r"""<!ENTITY\s+(?!%)(?=\S)([\w.-]+\s+(?:"[^"&%<]{0,100}"|'[^'&%<]{0,100}')\s*>)?""")
# Control characters, written out or as references. Feeds use 128 to 159 for Windows' quotes and dashes.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x80-\x9f\ufffe\uffff]")
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0{0,4}(?:[0-8]|1[124-9]|2\d|3[01]|12[89]|1[345]\d)|x0{0,4}(?:[0-8bcef]|[189][0-9a-f]));", re.IGNORECASE
)


def root_name(head: bytes) -> str:
    """The name of the root element, without a prefix, in lower case; empty if this is not the start of XML."""
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin_1")
    found = re.match(r"<(?:[\w.-]+:)?([\w.-]+)", text[_prolog_length(text) :])
    return found[1].lower() if found else ""


def _prolog_length(text: str) -> int:
    return found.end() if (found := _PROLOG.match(text)) else 0


def _encoding(head: bytes) -> str:
    """What the bytes are in. The declaration is only a candidate, since editors save files without changing it."""
    declared = None
    if found := _DECLARED_ENCODING.match(head):
        try:
            declared = codecs.lookup(found[1].decode()).name
        except LookupError:
            raise UserError(_("The file declares an unknown encoding. Save it as UTF-8.")) from None
    legacy = declared if declared and _DECLARABLE.fullmatch(declared) else None
    if head.isascii():
        return {b"<\0": "utf_16_le", b"\0<": "utf_16_be"}.get(head[:2], legacy or "utf_8")
    return encoding_of(head, ["utf_8", "utf_16", legacy or "latin_1"], is_whole=len(head) < BLOCK_BYTES)


def _replace_control(found: re.Match[str]) -> str:
    """Windows' character for 128 to 159, else nothing."""
    text = found[0] if len(found[0]) > 1 else f"&#{ord(found[0])};"
    number = int(text[3:-1], 16) if text[2] in "xX" else int(text[2:-1])
    return _CONTROL.sub("", html.unescape(text)) if 128 <= number < 160 else ""


@cache
def _character_entities() -> str:
    """What ONIX 2.1's DTD would have declared: &ndash; and the like."""
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(character)};" for character in value)}">'
        for name, value in html5.items()
        if name.endswith(";") and name not in ("lt;", "gt;", "amp;", "quot;", "apos;")
    )


def _with_own_prolog(text: str) -> str:
    """The start of a document with our DTD in place of its own, on the same lines."""
    length = _prolog_length(text)
    prolog, body = text[:length], text[length:]
    declarations = _ENTITY_DECLARATION.findall(prolog)
    if not all(declarations):
        raise UserError(_("The file declares entities that refer to other entities or files. These are never read."))
    own = "".join(f"<!ENTITY {' '.join(declaration.split())}" for declaration in declarations)
    return f"<!DOCTYPE document [{own}{_character_entities()}]>" + "\n" * prolog.count("\n") + body


def _text_blocks(stream: IO[bytes]) -> Iterator[str]:
    block = stream.read(BLOCK_BYTES)
    decoder = codecs.getincrementaldecoder(_encoding(block))()
    text = _with_own_prolog(decoder.decode(block))
    while block:
        # A reference that the block's end has cut in two waits for its other half.
        cut = text.find("&", -12)
        text, waiting = (text, "") if cut < 0 else (text[:cut], text[cut:])
        yield text
        block = stream.read(BLOCK_BYTES)
        text = waiting + decoder.decode(block, final=not block)
    yield text


def stream_elements(stream: IO[bytes], *names: str) -> Iterator[Element]:
    """The root's children of these names, in any namespace. Each is freed when the next is asked for."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        strip_cdata=False,
        collect_ids=False,
        remove_pis=True,
        encoding="utf-8",
    )
    held = 0
    try:
        for text in _text_blocks(stream):
            data = _CONTROL_REFERENCE.sub(_replace_control, _CONTROL.sub(_replace_control, text)).encode()
            parser.feed(data)
            held += len(data)
            for _event, element in parser.read_events():
                root = element.getparent()
                if root is not None and root.getparent() is None:
                    yield element
                    element.clear()
                    del root[: root.index(element)]
                    held = 0
            if held > MAX_RECORD_BYTES:
                raise UserError(_("The file has a record of more than %d MB.") % (MAX_RECORD_BYTES // MIB))
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UserError(_("The XML is broken or incomplete: %s.") % error.msg[:300]) from error
    except UnicodeError as error:
        raise UserError(_("The file mixes encodings. Save it as UTF-8.")) from error


def line_of(element: Element | None) -> str:
    """An element's text, with single spaces."""
    if element is None:
        return ""
    return clean_text(" ".join(("".join(element.itertext()) if len(element) else element.text or "").split()))


def inner_markup(element: Element) -> str:
    """An element's text, or its content as markup where it has elements in it."""
    if not len(element):
        return clean_text(element.text or "")
    children = (etree.tostring(child, encoding="unicode") for child in element)
    return f"<div>{html.escape(element.text or '')}{''.join(children)}</div>"
