from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ArchiveQueryConfig(AppConfig):
    name = "archivequery"
    verbose_name = _("Archives")

    def ready(self) -> None:
        # Importing these registers what they declare.
        from archivequery import experiments, learner  # noqa: F401
        from archivequery.desk import refresh  # noqa: F401
        from archivequery.harvest import verbs  # noqa: F401
        from archivequery.imports import importer  # noqa: F401
