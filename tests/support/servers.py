"""Throwaway PostgreSQL and Redis servers. `python -m tests.support.servers COMMAND…` runs a command beside them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postgresql_program(name):
    """Debian keeps the server's programs off the PATH."""
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=shutil.which(name))


@contextmanager
def postgresql():
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="postgresql-") as folder:
        owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [postgresql_program(program), "--pgdata", folder, *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=headword", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "start", "--log=log", f"--options=-p {port} -h 127.0.0.1 -k {folder} -F")
        try:
            yield f"postgresql://headword@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def redis(port=None):
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: listens(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


if __name__ == "__main__":
    with postgresql() as database_url, redis() as redis_url:
        servers = {"TEST_DATABASE_URL": database_url, "TEST_REDIS_URL": redis_url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | servers))
