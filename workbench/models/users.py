from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    EDITOR = "editor", _("Editor")
    CURATOR = "curator", _("Curator")
    ADMIN = "admin", _("Admin")

    def admits(self, held: str) -> bool:
        """Whether someone who holds the role `held` may do this role's work. Admins may do everything."""
        return held in {self, Role.ADMIN}


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.EDITOR)

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @property
    def edits_books(self) -> bool:
        return Role.EDITOR.admits(self.role)

    @property
    def curates_archives(self) -> bool:
        return Role.CURATOR.admits(self.role)

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN
