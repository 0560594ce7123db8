from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EbookTagsConfig(AppConfig):
    name = "ebooktags"
    verbose_name = _("Books")

    def ready(self) -> None:
        # Importing these registers the desk's importer, learner and job kinds.
        from ebooktags import experiments  # noqa: F401
        from ebooktags.decisions import batches  # noqa: F401
        from ebooktags.exports import verbs  # noqa: F401
        from ebooktags.imports import importer  # noqa: F401
        from ebooktags.suggesting import learner  # noqa: F401
        from ebooktags.vocabulary import variants  # noqa: F401
