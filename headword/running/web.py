"""The web server."""

import gc
import threading
from typing import Any

from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from workbench.versions.serving import warm_up


def _warm_up() -> None:
    reverse("home")  # imports every view
    warm_up()
    gc.freeze()  # what is loaded now stays, and walking it would pause requests
    connections.close_all()


class WebServer(BaseApplication):
    def __init__(self, host: str, port: int, processes: int) -> None:
        self.options = {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": 8,
            "timeout": 120,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "preload_app": True,
            "control_socket_disable": True,
            "post_worker_init": lambda worker: threading.Thread(target=_warm_up, daemon=True).start(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from headword.wsgi import application

        connections.close_all()  # a connection must not be shared by the forked processes
        return application
