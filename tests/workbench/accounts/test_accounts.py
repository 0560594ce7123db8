import pytest
from django.test import Client

from workbench.accounts.links import link
from workbench.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "correct horse battery"
NEW = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


def sign_in(password, username="editor"):
    return Client().post("/sign-in/", {"username": username, "password": password})


def test_the_first_admins_link_works_once(client):
    path = link("first_admin")
    form = {"password1": PASSWORD, "password2": PASSWORD}

    client.post(path, {"username": "first", **form})
    again = Client().post(path, {"username": "second", **form})

    assert client.get("/console/").status_code == 200
    assert again.status_code == 404
    assert [user.username for user in User.objects.all()] == ["first"]


def test_a_forged_or_borrowed_token_creates_no_admin(client):
    demo_token = link("demo_sign_in").split("/")[2]

    assert client.get("/setup/guess/").status_code == client.get(f"/setup/{demo_token}/").status_code == 404


@pytest.mark.parametrize(("is_demo", "status"), [(True, 302), (False, 404)])
def test_the_demos_link_signs_in_only_in_the_demo(client, settings, is_demo, status):
    settings.DEMO = is_demo
    User.objects.create_user("demo")

    assert client.get(link("demo_sign_in")).status_code == status


def test_five_wrong_passwords_lock_out_until_an_admin_resets(editor, admin, client_of):
    for _attempt in range(5):
        sign_in("wrong")
    assert sign_in(PASSWORD).status_code == 429
    assert sign_in(PASSWORD, "admin").status_code == 302

    client_of(admin).post(f"/console/users/{editor.pk}/password/", NEW)

    assert sign_in(NEW["new_password1"]).status_code == 302


def test_changing_a_password_ends_other_sessions(editor, client_of):
    here, elsewhere = client_of(editor), client_of(editor)

    here.post("/account/", {"old_password": PASSWORD, **NEW})

    assert (here.get("/account/").status_code, elsewhere.get("/account/").status_code) == (200, 302)


@pytest.mark.parametrize(
    ("change", "status"), [({"role": "curator", "is_active": "on"}, 403), ({"role": "editor"}, 302)]
)
def test_removing_a_role_takes_effect_at_once(editor, admin, client_of, change, status):
    client = client_of(editor)
    assert client.get("/books/").status_code == 200

    client_of(admin).post(f"/console/users/{editor.pk}/", change)

    assert client.get("/books/").status_code == status


def test_the_last_admin_stays_an_admin(admin, client_of):
    response = client_of(admin).post(f"/console/users/{admin.pk}/", {"role": "editor", "is_active": "on"})

    assert "last admin" in response.text
    assert User.objects.get().is_admin


def test_a_post_without_a_csrf_token_is_refused(admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")

    assert client.post("/sign-out/").status_code == 403


def test_an_expired_session_sends_htmx_to_the_sign_in_page(client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/books/?q=emma"}

    assert client.get("/console/", headers=headers)["HX-Redirect"] == "/sign-in/?next=/books/%3Fq%3Demma"
