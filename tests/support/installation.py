"""A whole installation, run as a user runs it: real commands, web server, workers and broker."""

import os
import re
import secrets
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from uuid import uuid4

import httpx
import psutil
import psycopg
import pytest
import redis

from tests.support import servers
from tests.support.servers import free_port, postgresql_program, wait_for

PASSWORD = "correct horse battery"
SIGN_IN = """
from django.test import Client
from workbench.models import User
for number in range({count}):
    client = Client()
    user = User.objects.create_user(f"{role}-{{number}}", role="{role}")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(client.session.session_key)
"""


class Installation:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.home = folder / "home"
        self.env = os.environ | {"HEADWORD_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "headword.settings"}
        self.env |= {"DATABASE_URL": "", "REDIS_URL": ""} | environment
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # the browser fixture's, for this process alone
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

    def start_web(self, *arguments):
        web = self.start("web", "--port", self.port, *arguments)
        wait_for(lambda: servers.listens(self.port))
        return web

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

    def clients(self, role, count=1):
        """HTTP clients on which new users of a role are signed in."""
        self.run("migrate", "--skip-checks")
        sessions = self.run("shell", "--no-imports", "--command", SIGN_IN.format(role=role, count=count)).stdout.split()
        token = "x" * 32
        return [
            httpx.Client(
                base_url=self.url,
                cookies={"headword_session": session, "csrftoken": token},
                headers={"X-CSRFToken": token},
                timeout=120,
                trust_env=False,
            )
            for session in sessions
        ]

    def query(self, sql):
        """Rows straight from the database, whatever state the processes are in."""
        if self.env["DATABASE_URL"]:
            database = psycopg.connect(self.env["DATABASE_URL"])
        else:
            database = sqlite3.connect(self.home / "headword.sqlite3", timeout=60)
        with closing(database):
            return database.execute(sql).fetchall()

    def wait_for_jobs(self):
        """The state in which each job ended, oldest first."""
        wait_for(lambda: not self.query("SELECT 1 FROM workbench_job WHERE state IN ('queued', 'running')"), 300)
        return [state for (state,) in self.query("SELECT state FROM workbench_job ORDER BY id")]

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


def upload(client, page, path):
    """Upload a file on a desk's page and confirm its preview."""
    preview = client.post(page, files={"file": (path.name, path.read_bytes())}).headers["Location"]
    assert client.post(preview, data={"confirm": ""}).status_code == 302


def on_servers(database_url, redis_url):
    """The settings of an installation that has a new database on that PostgreSQL, and an empty broker."""
    name = f"installation_{uuid4().hex}"
    with psycopg.connect(database_url, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    broker = f"{redis_url.rpartition('/')[0]}/1"
    redis.Redis.from_url(broker).flushdb()
    database_url = f"{database_url.rpartition('/')[0]}/{name}"
    return {"DATABASE_URL": database_url, "REDIS_URL": broker, "HEADWORD_SECRET_KEY": secrets.token_hex(40)}


@pytest.fixture
def install(tmp_path):
    """`install(**settings)` makes an empty installation with a state folder of its own."""
    made = []

    def make(**environment):
        folder = tmp_path / f"machine-{len(made)}"
        folder.mkdir()
        made.append(Installation(folder, **environment))
        return made[-1]

    yield make
    for installation in made:
        installation.stop()


@pytest.fixture
def installation(install):
    """An empty installation: on SQLite, or on the servers that TEST_DATABASE_URL and TEST_REDIS_URL name."""
    if database_url := os.environ.get("TEST_DATABASE_URL"):
        return install(**on_servers(database_url, os.environ["TEST_REDIS_URL"]))
    return install()


@pytest.fixture
def own_servers():
    """The settings of an installation on a PostgreSQL and a Redis that only this test uses."""
    if not postgresql_program("initdb") or not shutil.which("redis-server"):
        pytest.skip("no PostgreSQL or no Redis: install both servers")
    with servers.postgresql() as database_url, servers.redis() as redis_url:
        yield on_servers(database_url, redis_url)
