from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ArchiveQueryConfig(AppConfig):
    name = "archivequery"
    verbose_name = _("Archives")
