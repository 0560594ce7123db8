"""What a curator tells us about an archive's log."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from django.utils.translation import gettext as _

from workbench.errors import UserError

#: The query encodings on offer, with their codecs. Browsers write the Windows forms of Shift_JIS and Latin-1.
ENCODINGS = {
    "utf-8": "utf-8",
    "shift_jis": "cp932",
    "euc-jp": "euc_jis_2004",
    "latin-1": "cp1252",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc-kr": "cp949",
}
ID = "{id}"
ID_WITH_SLASHES = "{id*}"
ID_GROUP = "(?P<id>"
MAX_RULE_LENGTH = 1000


def encoding_name(spelling: str) -> str:
    """Our name for an encoding spelt as SJIS, Shift-JIS, cp932 or ISO-8859-1."""
    with suppress(LookupError):
        codec = codecs.lookup(spelling).name
        return next((name for name in ENCODINGS if codec in (codecs.lookup(name).name, ENCODINGS[name])), spelling)
    return spelling


@dataclass(frozen=True)
class LogRules:
    #: Names of the keyword field's parameter.
    search_params: tuple[str, ...] = ()
    #: Addresses of item pages, with `{id}` in place of the id and `*` for anything.
    item_urls: tuple[str, ...] = ()
    #: Of queries that are not UTF-8. A site that has moved to UTF-8 has both in one log.
    encoding: str = "utf-8"
    #: An Apache LogFormat or nginx log_format; blank for the usual ones and JSON lines.
    log_format: str = ""
    #: The archive's search page, if known: it tells the archive's own referrers from others.
    search_url: str = ""

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        given = {field.name: values[field.name] for field in fields(cls) if values.get(field.name)}
        lists: dict[str, Any] = {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
        return cls(**given | lists)

    def to_dict(self) -> dict[str, Any]:
        """What is worth remembering. The search page is the archive's own setting."""
        return {name: value for name, value in asdict(self).items() if name != "search_url"}

    def check(self) -> None:
        if not self.search_params:
            raise UserError(_("Name the keyword parameter: for /search?keyword=fuji it is “keyword”."))
        if not self.item_urls:
            raise UserError(_("Give the address of an item's page, with {id} for the id, such as /item?id={id}."))
        if sum(map(len, (*self.search_params, *self.item_urls, self.log_format))) > MAX_RULE_LENGTH:
            raise UserError(_("The log rules are longer than %(limit)d characters.") % {"limit": MAX_RULE_LENGTH})
        for name in self.search_params:
            if not re.fullmatch(r"[^\s?&=#]+", name):
                raise UserError(_("Give only the name of the keyword parameter, not “%(name)s”.") % {"name": name})
        for url in self.item_urls:
            ItemPattern.parse(url)
        if self.encoding not in ENCODINGS:
            raise UserError(_("The query encoding must be one of: %(names)s.") % {"names": ", ".join(ENCODINGS)})


@dataclass(frozen=True)
class ItemPattern:
    """An item address as regular expressions. Parameters may come in any order, and among others."""

    path: str
    #: Name and value. The name is blank for a query string without one, as in /view?1234.
    parameters: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, url: str) -> Self:
        if url.count(ID) + url.count(ID_WITH_SLASHES) != 1:
            raise UserError(_("The item address “%(url)s” needs one {id}, as in /item?id={id}.") % {"url": url})
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise UserError(_("“%(url)s” is not an address.") % {"url": url}) from error
        if "{id" in parts.fragment or "{id" in parts.netloc:
            raise UserError(_("A log holds only the path and parameters of “%(url)s”, so no id.") % {"url": url})
        start = "^" if parts.path.startswith("/") else "(?:^|/)"
        # A closing slash after the id stands for a folder, as in /db/nishikie/ID/2020d7/.
        end = "(?:/.*)?$" if parts.path.endswith((ID + "/", "/*")) else "/?$"
        path = start + _regex(parts.path.removesuffix("/*").rstrip("/"), "[^/]+") + end
        named = parse_qsl(parts.query) if "=" in parts.query else [("", parts.query)]
        parameters = tuple((name, f"^{_regex(value, '.+')}$") for name, value in named if value)
        if not any(ID_GROUP in pattern for pattern in (path, *dict(parameters).values())):
            raise UserError(_("Put {id} in the path of “%(url)s” or as a parameter's value.") % {"url": url})
        return cls(path, parameters)


def _regex(text: str, identifier: str) -> str:
    special = {ID: f"{ID_GROUP}{identifier})", ID_WITH_SLASHES: f"{ID_GROUP}.+?)", "*": ".*"}
    parts = re.split(r"(\{id\*?\}|\*)", text)
    return "".join(special.get(part) or "".join(map(_literal_or_escaped, part)) for part in parts)


def _literal_or_escaped(character: str) -> str:
    if character.isascii() and (character.isalnum() or character in "_/-.%"):
        return re.escape(character)
    escaped = "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))
    return f"(?:{re.escape(character)}|(?i:{escaped}))"
