from django.apps import AppConfig


class WorkbenchConfig(AppConfig):
    name = "workbench"

    def ready(self) -> None:
        # Importing these registers their job kinds.
        from workbench.experiments import verbs  # noqa: F401
        from workbench.imports import jobs  # noqa: F401
        from workbench.versions import training  # noqa: F401
