"""A whole installation, run as a user runs it: real commands, web server, workers and broker."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from uuid import uuid4

import psutil
import pytest

from tests.support.servers import free_port, wait_for

PASSWORD = "correct horse battery"


class Installation:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.home = folder / "home"
        self.env = os.environ | {"HEADWORD_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "headword.settings"}
        self.env |= {"DATABASE_URL": "", "REDIS_URL": ""} | environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._processes = []

    def run(self, *arguments, check=True):
        """Run `headword …` to its end."""
        command = [sys.executable, "-m", "headword", *map(str, arguments)]
        result = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=300)
        assert not check or result.returncode == 0, result.stderr
        return result

    def start(self, *arguments):
        """Start `headword …`, whose output then gathers in the file `process.output`."""
        output = self.folder / f"{arguments[0]}-{len(self._processes)}.log"
        command = [sys.executable, "-m", "headword", *map(str, arguments)]
        with output.open("w") as file:
            process = psutil.Popen(
                command, env=self.env, cwd=self.folder, stdout=file, stderr=file, start_new_session=True
            )
        process.output = output
        self._processes.append(process)
        return process

    def serve(self, command="serve"):
        """Start `serve` or `demo`, and return the link that it prints."""
        self.server = self.start(command, "--port", self.port)

        def printed_link():
            assert self.server.poll() is None, self.server.output.read_text()
            return re.search(re.escape(self.url) + r"/\S*(?=\n)", self.server.output.read_text())

        return wait_for(printed_link).group()

    def open_as_admin(self, page):
        """Serve, and create the first admin in the browser."""
        page.goto(self.serve())
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Create and sign in").click()

    def stop(self):
        for process in self._processes:
            kill(process)


def kill(process):
    """`kill -9` a process and all that it started."""
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.send_signal(signal.SIGKILL)
        process.wait()


@pytest.fixture
def installation(tmp_path):
    """An empty installation: on SQLite, or on the servers that TEST_DATABASE_URL and TEST_REDIS_URL name."""
    servers = {}
    if server := os.environ.get("TEST_DATABASE_URL"):
        import psycopg
        import redis

        name = f"installation_{uuid4().hex}"
        with psycopg.connect(server, autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name}")
        servers = {"DATABASE_URL": f"{server.rpartition('/')[0]}/{name}", "HEADWORD_SECRET_KEY": uuid4().hex * 2}
        servers["REDIS_URL"] = f"{os.environ['TEST_REDIS_URL'].rpartition('/')[0]}/1"
        redis.Redis.from_url(servers["REDIS_URL"]).flushdb()
    installation = Installation(tmp_path, **servers)
    yield installation
    installation.stop()
