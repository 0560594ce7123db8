import gc

from django.apps import AppConfig


class WorkbenchConfig(AppConfig):
    name = "workbench"

    def ready(self) -> None:
        gc.set_threshold(50_000)  # jobs build millions of small objects, and the default looks for cycles every 700
        # Importing these registers their job kinds.
        from workbench.experiments import verbs  # noqa: F401
        from workbench.imports import jobs  # noqa: F401
        from workbench.versions import training  # noqa: F401
