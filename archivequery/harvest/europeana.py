"""The Europeana Search API, paged by cursor."""

import json
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from archivequery.harvest.pages import Page, joined
from workbench.errors import UserError

#: The service gives no more, whatever is asked.
ROWS = 100
ITEM_PAGE = "https://www.europeana.eu/item"


def parameters(query: str, language: str, cursor: str) -> dict[str, str]:
    paging = {"query": query, "profile": "rich", "rows": str(ROWS), "cursor": cursor or "*"}
    return paging | ({"qf": f"LANGUAGE:{language}"} if language else {})


def read_page(status: int, body: bytes, language: str) -> Page:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if status in (401, 403):
        raise UserError(_("Europeana did not accept the API key."))
    if not isinstance(reply, dict) or not {"success", "error", "items"} & reply.keys():
        raise UserError(_("The reply (status %d) is not from the Europeana Search API. Check the address.") % status)
    if status != 200 or reply.get("success") is False:
        raise UserError(_("Europeana refused the request: %s") % joined(_texts(reply.get("error") or str(status))))
    items = reply["items"] if isinstance(reply.get("items"), list) else []
    records = [
        _record(item, language)
        for item in items
        if isinstance(item, dict) and (not language or language in _texts(item.get("language")))
    ]
    total = reply.get("totalResults")
    return Page(records, "".join(_texts(reply.get("nextCursor"))), total if isinstance(total, int) else None)


def _record(item: dict[str, Any], language: str) -> dict[str, str]:
    def field(*names: str) -> str:
        return next(filter(None, (joined(_texts(item.get(name), language)) for name in names)), "")

    identifier = field("id")
    return {
        "id": identifier,
        "title": field("dcTitleLangAware", "title"),
        # Where the creators are mere links, their names are among the agents.
        "artist": field("dcCreatorLangAware", "dcCreator", "edmAgentLabelLangAware"),
        "genre": field("dcTypeLangAware"),
        "date": field("year"),
        # Not `guid`, `link` or `edmIsShownAt`: Europeana writes the caller's key into those.
        "page_url": ITEM_PAGE + quote(identifier),
        "image_url": next(iter(_texts(item.get("edmPreview"))), ""),
        "subject": field("dcSubjectLangAware"),
        "description": field("dcDescriptionLangAware", "dcDescription"),
    }


def _texts(value: Any, language: str = "") -> list[str]:
    """A string, a list of them, or lists by language, of which the wanted one is enough."""
    if isinstance(value, dict):
        lists = [value[language]] if language in value else value.values()
        return [text for texts in lists if not isinstance(texts, dict) for text in _texts(texts)]
    values = value if isinstance(value, list) else [value]
    return [text.encode(errors="replace").decode().replace("\0", "") for text in values if isinstance(text, str)]
