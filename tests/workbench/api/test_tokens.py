import base64
import re

import pytest
from django.test import Client

from tests.support.api import Api
from workbench.models import Token, User

PAGE = "/account/tokens/"


def test_a_token_is_shown_once_and_only_its_digest_is_kept(editor, client_of):
    client = client_of(editor)

    made = client.post(PAGE, {"name": "Title system", "role": "editor"})

    secret = re.search(r"hw_[\w-]{43}", made.text)[0]
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get(PAGE).text + str(list(Token.objects.values()))
    assert Client().get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"}).json()["username"] == "editor"
    assert Token.objects.get().used_at


@pytest.mark.parametrize("role", ["admin", "curator"])
def test_nobody_gets_a_token_for_a_role_that_they_lack(editor, client_of, role):
    client_of(editor).post(PAGE, {"name": "Greedy", "role": role})

    assert not Token.objects.exists()


def test_an_admins_token_for_one_desk_opens_nothing_else(admin):
    api = Api(admin, "editor")

    api.get("books")
    api.get("archives", 403)
    api.get("models", 403)
    assert User.objects.get().role == "admin"


@pytest.mark.parametrize(
    ("issued_as", "change", "statuses"),
    [
        ("admin", {"role": "editor"}, (200, 403)),
        ("editor", {"role": "curator"}, (401, 401)),
        ("admin", {"is_active": False}, (401, 401)),
    ],
)
def test_a_token_follows_its_owner_at_once(admin, issued_as, change, statuses):
    api = Api(admin, issued_as)
    api.get("books")

    User.objects.update(**change)

    api.get("books", statuses[0])
    api.get("models", statuses[1])


def test_a_promotion_does_not_widen_a_token(editor):
    api = Api(editor)

    User.objects.update(role="admin")

    api.get("models", 403)


def test_only_its_owner_and_admins_see_and_revoke_a_token(editor, curator, admin, client_of):
    api = Api(editor)
    revoke = f"{PAGE}{Token.objects.get().pk}/revoke/"

    assert [revoke in client_of(user).get(PAGE).text for user in (editor, admin, curator)] == [True, True, False]
    assert client_of(curator).post(revoke).status_code == 403
    api.get("me")
    client_of(admin).post(revoke)
    api.get("me", 401)


def test_a_token_opens_no_page_but_the_reference(admin, client):
    api = Api(admin)

    assert api.client.get(PAGE).status_code == client.get("/api/v1/docs").status_code == 302
    assert "/api/v1/books/{book_id}/decisions" in api.client.get("/api/v1/docs").text


def test_basic_credentials_are_a_token_and_open_only_annifs_calls(editor, client):
    def status(path, password):
        header = "Basic " + base64.b64encode(f"editor:{password}".encode()).decode()
        return client.get(path, headers={"Authorization": header}).status_code

    secret = Api(editor).secret

    assert status("/api/annif/v1/projects", secret) == 200
    assert status("/api/annif/v1/projects", "correct horse battery") == 401
    assert status("/api/v1/books", secret) == 401


def test_a_signed_in_browser_needs_its_csrf_token_to_write(editor):
    client = Client(enforce_csrf_checks=True)
    client.force_login(editor, backend="django.contrib.auth.backends.ModelBackend")

    assert client.get("/api/v1/books").status_code == 200
    assert client.post("/api/v1/books", {"title": "Forged"}, "application/json").status_code == 403
