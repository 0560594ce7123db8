from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from workbench.models.users import Role


class Token(models.Model):
    """Lets a program act in its owner's name. Revoking a token deletes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=80)
    role = models.CharField(_("role"), max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True, help_text="SHA-256 of the secret, which is not kept.")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def present_role(self) -> str | None:
        """What both the token and its owner may do now, if anything."""
        if not self.owner.is_active:
            return None
        if self.role == Role.ADMIN:
            return self.owner.role
        return self.role if Role(self.role).admits(self.owner.role) else None
