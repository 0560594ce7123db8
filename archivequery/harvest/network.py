"""Requests to a harvest's service, which must never reach our own network."""

import ipaddress
import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

import urllib3
from django.conf import settings
from django.utils.translation import gettext as _
from urllib3.util import Retry, Url, parse_url

from workbench.errors import UserError

ATTEMPTS = 6
FIRST_PAUSE_SECONDS = 2.0
LONGEST_PAUSE_SECONDS = 600
RETRIED_STATUSES = {408, 429, 500, 502, 503, 504}
MAX_REDIRECTS = 5
MAX_REPLY_BYTES = 64 * 2**20
MAX_REPLY_SECONDS = 600
TIMEOUT = urllib3.Timeout(connect=15, read=120)
NAT64 = ipaddress.ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str]


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, and so is any IPv4 address wrapped inside it."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def parse_address(url: str) -> Url:
    try:
        parts = parse_url(url)
    except ValueError:
        parts = Url()
    if parts.scheme not in ("http", "https") or not parts.host:
        raise UserError(_("A service's address must begin with https:// or http:// and name a host."))
    if parts.auth:
        raise UserError(_("A service's address must not hold a user name or password."))
    return parts


class Client:
    """`headers` go to the service's own origin alone. `report` hears of each pause, and may raise to stop."""

    def __init__(self, url: str, headers: Mapping[str, str], report: Callable[[str], None]) -> None:
        self._url, self._headers, self._report = url, headers, report

    def get(self, parameters: Mapping[str, str]) -> Reply:
        url = self._url + ("&" if "?" in self._url else "?") + urlencode(parameters)
        for attempt in range(1, ATTEMPTS + 1):
            pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1)
            try:
                reply = self._follow(url)
            except urllib3.exceptions.SSLError as error:
                raise UserError(_("No secure connection to the service could be made: %s") % error) from error
            except (urllib3.exceptions.HTTPError, OSError) as error:
                problem = _("The service did not answer (%s).") % type(error).__name__
            else:
                if reply.status not in RETRIED_STATUSES:
                    return reply
                problem = _("The service answered with status %d.") % reply.status
                pause = _retry_after(reply) or pause
            if attempt < ATTEMPTS:
                self._wait(min(pause, LONGEST_PAUSE_SECONDS), problem)
        raise UserError(_("%s Harvest again later: it goes on from where it stopped.") % problem)

    def _wait(self, seconds: float, problem: str) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._report(_("%(problem)s Trying again in %(seconds)d s.") % {"problem": problem, "seconds": left})
            time.sleep(min(left, 1))

    def _follow(self, url: str) -> Reply:
        home = parse_address(self._url)
        for _hop in range(MAX_REDIRECTS + 1):
            target = parse_address(url)
            at_home = target.netloc == home.netloc and target.scheme in (home.scheme, "https")
            reply = _request(target, self._headers if at_home else {})
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                return reply
            try:
                url = urljoin(url, reply.headers["Location"])
            except ValueError as error:
                raise UserError(_("The service redirects to something that is not an address.")) from error
        raise UserError(_("The service redirects more than %d times.") % MAX_REDIRECTS)


def _retry_after(reply: Reply) -> float | None:
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
    except (urllib3.exceptions.InvalidHeader, ValueError):
        return None


def _allowed_addresses(host: str, port: int) -> list[str]:
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except UnicodeError as error:
        raise UserError(_("“%s” is not a host name.") % host) from error
    if {"*", host}.isdisjoint(settings.HARVEST_PRIVATE_HOSTS) and not all(map(is_public, addresses)):
        message = _("%s is a private address. To harvest from it, add it to HEADWORD_HARVEST_PRIVATE_HOSTS.")
        raise UserError(message % host)
    return list(dict.fromkeys(addresses))


def _request(url: Url, headers: Mapping[str, str]) -> Reply:
    host, port = (url.host or "").strip("[]"), url.port or (443 if url.scheme == "https" else 80)
    # We connect to the very address that was checked, since a second look-up could give another.
    *others, last = _allowed_addresses(host, port)
    for address in others:
        try:
            return _request_at(address, port, host, url, headers)
        except urllib3.exceptions.ConnectTimeoutError:  # also a refusal; IPv4 often works where IPv6 does not
            continue
    return _request_at(last, port, host, url, headers)


def _request_at(address: str, port: int, host: str, url: Url, headers: Mapping[str, str]) -> Reply:
    pool = (
        urllib3.HTTPSConnectionPool(address, port, server_hostname=host, assert_hostname=host)
        if url.scheme == "https"
        else urllib3.HTTPConnectionPool(address, port)
    )
    headers = {"Host": url.netloc or host, "User-Agent": "Headword", "Accept-Encoding": "gzip", **headers}
    with pool:
        response = pool.urlopen(
            "GET", url.request_uri, headers=headers, retries=False, timeout=TIMEOUT, preload_content=False
        )
        with response:
            body, deadline = bytearray(), time.monotonic() + MAX_REPLY_SECONDS
            while part := response.read1(2**16, decode_content=True):
                body += part
                if len(body) > MAX_REPLY_BYTES:
                    raise UserError(_("The service sent a page of more than %d MB.") % (MAX_REPLY_BYTES // 2**20))
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Reply(response.status, bytes(body), response.headers)
