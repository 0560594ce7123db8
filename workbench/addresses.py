"""Who a request came from."""

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The visitor's IP address.

    Each proxy appends the address that it saw to X-Forwarded-For. Anything before our own proxies' entries
    is the visitor's word, so it is never read.
    """
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "")
    if settings.PROXIES and forwarded:
        return forwarded.split(",")[-settings.PROXIES :][0].strip()
    return request.META.get("REMOTE_ADDR", "")
