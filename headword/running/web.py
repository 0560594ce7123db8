"""The web server."""

import ctypes
import gc
import platform
import threading
from typing import Any

from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from workbench.versions.serving import warm_up

M_ARENA_MAX = -8  # from malloc.h


def _warm_up() -> None:
    reverse("home")  # imports every view
    warm_up()
    gc.freeze()  # what is loaded now stays, and walking it would pause requests
    connections.close_all()


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each of those keeps the memory of its largest request."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


class WebServer(BaseApplication):
    def __init__(self, host: str, port: int, processes: int) -> None:
        self.options = {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": 8,
            "timeout": 120,
            # Longer than clients and proxies stay idle. Closing first would reset a request that is on its way.
            "keepalive": 75,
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

        _share_one_heap()
        connections.close_all()  # a connection must not be shared by the forked processes
        return application
