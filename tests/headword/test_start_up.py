import signal
import socket
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import psutil
import pytest
from django.core.management import get_commands

from headword.backups import APPS
from headword.cli import USAGE
from tests.support.installation import kill
from tests.support.servers import wait_for

pytestmark = pytest.mark.one_set_up

PROJECT = Path(__file__).parents[2]


def are_gone(processes):
    return all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in processes)


def test_the_demo_runs_from_a_wheel_and_ctrl_c_stops_everything(install, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "unpacked")
    site = install(PYTHONPATH=str(tmp_path / "unpacked"))
    assert "unpacked" in site.run("shell", "--no-imports", "-c", "import headword; print(headword.__file__)").stdout

    with httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False) as client:
        assert "Dracula" in client.get(site.serve("demo")).text
        assert "no model yet" not in client.get("/console/").text.lower()
        assert client.get("/static/headword.css").status_code == 200
        assert client.get("/readyz").json() == {"database": True, "broker": True, "workers": True}
    parts = site.server.children(recursive=True)
    site.server.send_signal(signal.SIGINT)

    assert site.server.wait(30) == 0
    wait_for(lambda: are_gone(parts), 10)
    assert not (site.home / "headword.sqlite3").exists(), "the demo keeps out of the user's own installation"


def test_serve_listens_on_loopback_restarts_its_parts_and_takes_them_with_it(install):
    site = install()
    assert "/setup/" in site.serve()
    sockets = [found for part in site.server.children() for found in part.net_connections() if found.status == "LISTEN"]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}
    assert stat.S_IMODE((site.home / "secret-key").stat().st_mode) == 0o600
    assert stat.S_IMODE(site.home.stat().st_mode) == 0o700

    def scheduler():
        return next(
            (part for part in site.server.children() if "scheduler" in " ".join(part.as_dict()["cmdline"] or [])), None
        )

    first = wait_for(scheduler)
    kill(first)
    assert wait_for(scheduler).pid != first.pid

    parts = site.server.children(recursive=True)
    site.server.kill()
    wait_for(lambda: are_gone(parts), 60)


def test_a_taken_port_is_named(install):
    site = install()
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.run("serve", "--port", site.port, check=False)

    assert result.returncode == 1
    assert f"port {site.port}" in result.stderr


def test_a_state_folder_that_others_can_open_still_keeps_its_secrets(install):
    site = install()
    site.home.mkdir(mode=0o755)

    site.run("migrate")

    assert not [path for path in site.home.iterdir() if path.stat().st_mode & 0o077]


def test_the_deployment_check_is_clean_behind_tls(install):
    site = install(HEADWORD_URL="https://headword.example.org")

    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_help_lists_every_command():
    ours = {name for name, app in get_commands().items() if app in {"headword", *APPS}}

    assert ours <= set(USAGE.replace(",", " ").split())
