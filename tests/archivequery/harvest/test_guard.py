"""Requests go to the tests' own loopback server only. Other addresses are judged, never contacted."""

import gzip

import pytest

from archivequery.harvest import network
from archivequery.harvest.network import Client, is_public, parse_address
from workbench.errors import UserError


def get(url, headers=None):
    return Client(url, headers or {}, lambda step: None).get({})


def test_only_addresses_on_the_open_internet_are_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1"
    wrapped = "fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not [address for address in f"{private} {wrapped}".split() if is_public(address)]
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


@pytest.mark.parametrize("url", ["ftp://prints.example/", "prints.example/oai", "https://me:pw@prints.example", ""])
def test_an_address_is_plain_http(url):
    with pytest.raises(UserError, match="address must"):
        parse_address(url)


def test_a_private_address_is_refused_unless_the_setting_allows_it(service, settings):
    settings.HARVEST_PRIVATE_HOSTS = []
    with pytest.raises(UserError, match="HEADWORD_HARVEST_PRIVATE_HOSTS"):
        get(f"{service.url}/oai")
    assert not service.requests


def test_a_redirect_to_a_private_address_is_refused(service):
    service.mishaps[1] = 302, {"Location": f"http://127.0.0.1:{service.server_port}/oai"}, ""
    with pytest.raises(UserError, match="private address"):
        get(f"{service.url}/oai")
    assert len(service.requests) == 1


def test_the_key_does_not_follow_a_redirect_to_another_host(service, settings):
    settings.HARVEST_PRIVATE_HOSTS = ["*"]
    service.mishaps[1] = 301, {"Location": "/moved"}, ""
    service.mishaps[2] = 302, {"Location": f"http://127.0.0.1:{service.server_port}/oai"}, ""
    assert get(f"{service.url}/oai", {"X-Api-Key": "key"}).status == 200
    assert [headers["X-Api-Key"] for _asked, headers in service.requests] == ["key", "key", None]


def test_endless_redirects_are_refused(service):
    service.mishaps = dict.fromkeys(range(10), (302, {"Location": "/again"}, ""))
    with pytest.raises(UserError, match="redirects more than"):
        get(service.url)


def test_a_reply_is_limited_by_its_unpacked_size(service, monkeypatch):
    monkeypatch.setattr(network, "MAX_REPLY_BYTES", 2**20)
    service.mishaps = {n: (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * n * 10**6)) for n in (1, 2)}
    assert len(get(service.url).body) == 10**6
    with pytest.raises(UserError, match="more than 1 MB"):
        get(service.url)
