"""OAI-PMH's ListRecords, in Dublin Core."""

import re

from django.utils.translation import gettext as _
from lxml import etree

from archivequery.harvest.pages import Page, TokenExpired, is_link, joined
from workbench.errors import UserError

OAI = "{http://www.openarchives.org/OAI/2.0/}"
DC = "{http://purl.org/dc/elements/1.1/}"
IMAGE = re.compile(r"\.(jpe?g|png|gif|webp)(\?|$)|thumbnail", re.IGNORECASE)
#: XML forbids these, but repositories pass them on from their databases.
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def parameters(set_spec: str, token: str) -> dict[str, str]:
    if token:  # the protocol allows no other argument beside it
        return {"verb": "ListRecords", "resumptionToken": token}
    return {"verb": "ListRecords", "metadataPrefix": "oai_dc"} | ({"set": set_spec} if set_spec else {})


def read_page(status: int, body: bytes) -> Page:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(CONTROL_BYTES.sub(b" ", body).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        message = _("The reply (status %(status)d) is not well-formed XML, at line %(line)d. Check the address.")
        raise UserError(message % {"status": status, "line": error.lineno or 1}) from error
    if (refusal := root.find(f"{OAI}error")) is not None:
        code = refusal.get("code", "")
        if code == "noRecordsMatch":
            return Page([])
        problem = _("The repository refused the request: %s") % f"{code} {_text(refusal)}"[:300].strip()
        raise TokenExpired(problem) if code == "badResumptionToken" else UserError(problem)
    if (listing := root.find(f"{OAI}ListRecords")) is None:
        raise UserError(_("The reply (status %d) is not from an OAI-PMH repository. Check the address.") % status)
    token = listing.find(f"{OAI}resumptionToken")
    total = "" if token is None else token.get("completeListSize", "")
    records = [_record(record) for record in listing.iterfind(f"{OAI}record")]
    return Page(records, _text(token), int(total) if re.fullmatch("[0-9]{1,12}", total) else None)


def _record(record: etree._Element) -> dict[str, str]:
    def values(name: str) -> list[str]:
        return [_text(element) for element in record.iterfind(f"{OAI}metadata//{DC}{name}")]

    identifier = _text(record.find(f"{OAI}header/{OAI}identifier"))
    if record.find(f"{OAI}header[@status='deleted']") is not None:
        return {"id": identifier, "deleted": "yes"}
    links = [value for value in values("identifier") if is_link(value)]
    return {
        "id": identifier,
        "title": joined(values("title")),
        "artist": joined(values("creator")),
        "genre": joined(values("type")),
        "date": joined(values("date")[:1]),
        "page_url": next((link for link in links if not IMAGE.search(link)), ""),
        "image_url": next((link for link in links + values("relation") if is_link(link) and IMAGE.search(link)), ""),
        "subject": joined(values("subject")),
        "description": joined(values("description")),
    }


def _text(element: etree._Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()
