"""Importing an archive's items, logs, count tables and dictionary, and withdrawing those imports."""

from django.db import models
from django.utils.translation import gettext_lazy as _

DESK = "archives"


class Kind(models.TextChoices):
    ITEMS = "items", _("Items")
    LOG = "log", _("Access log")
    COUNTS = "counts", _("Click counts")
    TERMS = "terms", _("Dictionary terms")
