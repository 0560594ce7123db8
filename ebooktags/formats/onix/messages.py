"""Whole ONIX messages, in and out, one product at a time."""

import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from datetime import UTC, date, datetime
from tempfile import SpooledTemporaryFile
from typing import IO

from django.utils.translation import gettext as _
from lxml import etree

from ebooktags.formats.markup import Element, stream_elements
from ebooktags.formats.onix.dialects import Dialect, dialect_of, parse, serialise
from ebooktags.formats.onix.products import book_of
from ebooktags.formats.records import BookRecord, OnixProduct, Skipped
from workbench.errors import UserError
from workbench.files import MIB

_NAMESPACES = {
    "2.1": "http://www.editeur.org/onix/2.1/",
    "3.0": "http://ns.editeur.org/onix/3.0/",
    "3.1": "http://ns.editeur.org/onix/3.1/",
}
_RELEASE = re.compile(r"\b[23]\.\d")
_BLOCKS = ("DescriptiveDetail", "CollateralDetail", "PublishingDetail", "ProductSupply")


def _detached(element: Element) -> Element:
    """A copy outside any namespace, so that it can go into a message that declares its own."""
    namespace = etree.QName(element).namespace
    # Dropping the declaration does it for nearly all feeds, several times faster than renaming each element.
    copy = parse(serialise(element).replace(f' xmlns="{namespace}"', "", 1))
    if namespace:
        prefix = f"{{{namespace}}}"
        for inner in copy.iter(prefix + "*"):
            inner.tag = inner.tag.removeprefix(prefix)
    etree.cleanup_namespaces(copy)
    return copy


def _release(root: Element, record: Element) -> str:
    """The release that the message states, else the one that its records look like."""
    if stated := _RELEASE.search(f"{root.get('release')} {root.tag}"):
        return "2.1" if stated[0] < "3" else "3.0" if stated[0] == "3.0" else "3.1"
    onix = dialect_of("3.0", record)
    return "3.0" if any(onix.child(record, name) is not None for name in (*_BLOCKS, "Sender")) else "2.1"


def _read_header(onix: Dialect, header: Element) -> tuple[date | None, str]:
    """The message's date, and what is worth keeping of its header: the sender and the defaults."""
    sent = None
    with suppress(ValueError):
        text = onix.text(header, "SentDateTime") or onix.text(header, "SentDate")
        sent = date.fromisoformat(text.replace("-", "")[:8])
    kept = onix.new("Header")
    kept.extend([child for child in header if onix.name(child).startswith(("Sender", "From", "Default"))])
    for element in kept.iter():
        element.tail = None
        if len(element):
            element.text = None
    return sent, serialise(kept)


def read_message(stream: IO[bytes]) -> Iterator[BookRecord | Skipped]:
    sent, header, row = None, "", 0
    for streamed in stream_elements(stream, "Header", "header", "Product", "product"):
        element = _detached(streamed)
        release = _release(streamed.getparent(), element)
        if element.tag.lower() == "header":
            sent, header = _read_header(dialect_of(release, element), element)
        else:
            row += 1
            yield book_of(element, OnixProduct(serialise(element), release, sent, header), row)


def _opening(product: OnixProduct, onix: Dialect, now: datetime) -> str:
    """A message's start: the original sender and defaults, and today's date."""
    header = onix.restyle(parse(product.header or "<Header/>"))
    defaults = [child for child in header if onix.name(child).startswith("Default")]
    if len(defaults) == len(header):
        sender = onix.new("SenderName" if onix.has_blocks else "FromCompany", "Headword")
        if onix.has_blocks:
            sender, name = onix.new("Sender"), sender
            sender.append(name)
        header.insert(0, sender)
    name, pattern = ("SentDateTime", "%Y%m%dT%H%MZ") if onix.has_blocks else ("SentDate", "%Y%m%d%H%M")
    header.insert(len(header) - len(defaults), onix.new(name, now.astimezone(UTC).strftime(pattern)))
    etree.indent(header)
    namespace = _NAMESPACES[product.release] + ("short" if onix.is_short else "reference")
    root = f'<{onix.tag("ONIXMessage")} release="{product.release}" xmlns="{namespace}">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n{serialise(header)}\n'


def write_onix(stream: IO[bytes], products: Iterable[OnixProduct], now: datetime | None = None) -> str:
    """Write the products as one message and return "xml", or as a zip of several and return "zip".

    A message has one release, tag style, sender and default currency, so each such group gets its own.
    """
    now = now or datetime.now(UTC)
    with ExitStack() as stack:
        messages: dict[tuple[str, bool, str], tuple[Dialect, IO[bytes]]] = {}
        for product in products:
            is_short = product.xml.startswith("<product")
            if (group := (product.release, is_short, product.header)) not in messages:
                onix = dialect_of(product.release, parse(product.xml))
                messages[group] = onix, stack.enter_context(SpooledTemporaryFile(MIB))
                messages[group][1].write(_opening(product, onix, now).encode())
            messages[group][1].write(f"{product.xml}\n".encode())
        if not messages:
            raise UserError(_("None of these books has an ONIX record to export."))
        for onix, file in messages.values():
            file.write(f"</{onix.tag('ONIXMessage')}>\n".encode())
            file.seek(0)
        if len(messages) == 1:
            shutil.copyfileobj(file, stream)
            return "xml"
        with zipfile.ZipFile(stream, "w") as archive:
            for number, ((release, _short, _header), (_onix, file)) in enumerate(messages.items(), 1):
                about = zipfile.ZipInfo(f"onix-{number}-release-{release}.xml", now.timetuple()[:6])
                about.compress_type = zipfile.ZIP_DEFLATED
                with archive.open(about, "w", force_zip64=True) as member:
                    shutil.copyfileobj(file, member)
        return "zip"
