from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EbookTagsConfig(AppConfig):
    name = "ebooktags"
    verbose_name = _("Books")
