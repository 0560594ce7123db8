import socket
import subprocess
import sys

import pytest

from tests.support.api import Api


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "v1/books", "{}", 400, "title: This field is required"),
        ("POST", "v1/books", "{", 400, "JSON"),
        ("POST", "v1/books", "[]", 400, "body: Invalid data"),
        ("POST", "v1/books", "[" * 100_000, 400, "nested"),
        ("POST", "v1/books", '{"\\ud800": 1}', 400, "surrogate"),
        ("POST", "v1/suggestions/batch", '{"books": [{"title": "A"}, {}]}', 400, "books.1.title"),
        ("POST", "v1/batches/assign", '{"assignee": null, "books": {"publsher": "A"}}', 400, "books.publsher"),
        ("POST", "v1/batches/accept", '{"threshold": "nan", "books": {}}', 400, "threshold"),
        ("GET", "v1/books?page_size=101", "", 400, "100"),
        ("GET", "v1/archives", "", 403, "permission"),
        ("GET", "v1/books/1", "", 404, "Not found"),
        ("GET", "v1/books/", "", 404, "slash"),
        ("POST", "v2/books", "{}", 404, "no such call"),
        ("PUT", "v1/books", "{}", 405, "PUT"),
        ("POST", "v1/books", " " * 3_000_000, 413, "smaller"),
        ("POST", "v1/books/imports", "{}", 415, "application/json"),
        ("POST", "v1/books", '{"title": "A", "isbn": "9780306406158"}', 422, "check digit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_refusal_has_one_shape_and_names_its_cause(editor, method, path, body, status, words):
    reply = Api(editor).client.generic(method, f"/api/{path}", body, "application/json")

    assert (reply.status_code, reply["Content-Type"]) == (status, "application/problem+json")
    assert reply.json().keys() == {"status", "title", "detail", "fields"}
    assert words in reply.json()["detail"]


def test_a_stranger_is_asked_for_a_token(client):
    reply = client.get("/api/v1/schema")

    assert (reply.json()["status"], reply["WWW-Authenticate"]) == (401, "Bearer")


def test_a_users_tokens_share_one_rate_limit(editor, curator, settings):
    settings.API_RATE_LIMIT = 2
    Api(editor).get("me")
    Api(editor).get("me")

    reply = Api(editor).client.get("/api/v1/me")

    assert reply.json()["status"] == 429
    assert 0 < int(reply["Retry-After"]) <= 60
    Api(curator).get("me")


def test_calls_go_on_while_redis_is_down(editor, settings, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        location = f"redis://127.0.0.1:{closed.getsockname()[1]}"
        settings.CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": location}}

        Api(editor).get("me")

    assert "not counted" in caplog.text


@pytest.mark.one_set_up
def test_building_a_link_does_not_load_rest_framework():
    script = (
        "import sys, django; django.setup(); from django.urls import reverse;"
        "print(reverse('api:books'), 'rest_framework' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["/api/v1/books", "False"]
