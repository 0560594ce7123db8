"""Who is calling, and how often they may."""

import logging
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication, BasicAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle

from workbench.api.tokens import bearer_secret, holder_of
from workbench.models import User

logger = logging.getLogger(__name__)


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        secret = bearer_secret(request)
        return None if secret is None else _holder(secret)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenAsPassword(BasicAuthentication):
    """For clients that take only an address: https://token:SECRET@host/. No account's password is accepted.

    Browsers send such credentials along from any site, so this must be offered only for calls that change nothing.
    """

    def authenticate_credentials(self, userid: str, password: str, request: Request | None = None) -> tuple[User, None]:
        return _holder(password)


def _holder(secret: str) -> tuple[User, None]:
    if user := holder_of(secret):
        return user, None
    raise AuthenticationFailed(_("This token is unknown or revoked, or its owner has lost its role."))


class Throttle(UserRateThrottle):
    """Counts for each user, so that more tokens do not mean more requests."""

    def get_rate(self) -> str | None:
        return f"{settings.API_RATE_LIMIT}/minute" if settings.API_RATE_LIMIT else None

    def allow_request(self, request: Request, view: Any) -> bool:
        try:
            return super().allow_request(request, view)
        except Exception as error:  # the cache is Redis, which is down, and whose package is optional
            logger.warning("A request was not counted towards the rate limit: %s", error)
            return True
