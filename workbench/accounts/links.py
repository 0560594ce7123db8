"""The two links that `serve` and `demo` print, so that no installation has a default password."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from workbench.models import Role, User

LIFETIME = timedelta(days=1)


def has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def link(purpose: str) -> str:
    """The path of `first_admin` or `demo_sign_in`, with a token that only this installation can make."""
    return reverse(f"workbench:{purpose}", args=[signing.dumps(purpose, salt=__name__)])


def is_genuine(purpose: str, token: str) -> bool:
    try:
        return signing.loads(token, salt=__name__, max_age=LIFETIME) == purpose
    except signing.BadSignature:
        return False
