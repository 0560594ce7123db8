"""The site: settings, URLs, the Celery app, the `headword` command and the demo."""
