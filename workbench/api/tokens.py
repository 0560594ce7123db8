"""Making tokens, and finding the one that a request carries."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.models import Role, Token, User

#: Lets secret scanners, and people, recognise a leaked token.
PREFIX = "hw_"
#: Noting every use would turn each read into a write.
USE_NOTED_EVERY = timedelta(hours=1)


def issue_token(owner: User, name: str, role: str) -> str:
    """Returns the secret, which cannot be had again."""
    if not Role(role).admits(owner.role):
        raise UserError(_("A token cannot have a role that you do not have."))
    secret = PREFIX + secrets.token_urlsafe(32)
    owner.tokens.create(name=name, role=role, digest=_digest(secret))
    return secret


def holder_of(secret: str) -> User | None:
    """The owner of a live token, with the token's role in place of their own. Never save this user."""
    token = Token.objects.select_related("owner").filter(digest=_digest(secret)).first()
    if token is None or (role := token.present_role) is None:
        return None
    if token.used_at is None or token.used_at < timezone.now() - USE_NOTED_EVERY:
        with suppress(DatabaseError):  # a full disk is no reason to refuse a read
            Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    token.owner.role = role
    return token.owner


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add only delay.
    return hashlib.sha256(secret.encode()).hexdigest()
