"""Who may call an archive's public endpoint, and whether suggestions are published with nobody looking."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext as _

from archivequery.desk.refresh import queue_refresh
from archivequery.models import Archive
from workbench.errors import UserError
from workbench.models import User

MOST_ORIGINS = 50
DEFAULT_PORTS = {"http": 80, "https": 443}


def set_publishing(archive: Archive, user: User, sites: Iterable[str], automatically: bool) -> None:
    """`sites` are addresses of any page on the sites that may call the endpoint."""
    origins = list(dict.fromkeys(map(origin_of, sites)))
    if len(origins) > MOST_ORIGINS:
        raise UserError(_("At most %d sites can be allowed.") % MOST_ORIGINS)
    starts = automatically and not archive.publish_automatically
    archive.allowed_origins, archive.publish_automatically = origins, automatically
    archive.save(update_fields=["allowed_origins", "publish_automatically"])
    if starts:
        queue_refresh(archive, user)


def origin_of(address: str) -> str:
    """An address as browsers give it in the Origin header."""
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        host = (parts.hostname or "").encode("idna").decode()
        port = f":{parts.port}" if parts.port not in {None, DEFAULT_PORTS.get(parts.scheme)} else ""
        origin = f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
        # An intranet's one-word name is a fine origin, though no public address.
        URLValidator(list(DEFAULT_PORTS))(origin if "." in host or ":" in host else f"{parts.scheme}://{host}.example")
    except (ValueError, ValidationError):
        raise UserError(_("“%s” is not the address of a site, such as https://archive.example.") % address) from None
    return origin
