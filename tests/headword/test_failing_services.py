"""The broker down or emptied, and the disk full."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
import redis

from headword.demo.loading import DATA
from tests.support import servers
from tests.support.installation import upload
from tests.support.servers import free_port, wait_for

IMPORTED = "SELECT 1 FROM workbench_import WHERE state = 'published'"


def test_a_job_outlives_an_emptied_broker(installation):
    [editor] = installation.clients("editor")
    installation.start_web()
    upload(editor, "/books/import/", DATA / "books.csv")

    if installation.env["REDIS_URL"]:
        assert redis.Redis.from_url(installation.env["REDIS_URL"]).delete("default")
    else:
        with closing(sqlite3.connect(installation.home / "broker.sqlite3")) as broker, broker:
            assert broker.execute("DELETE FROM kombu_message").rowcount
    installation.start("worker", "--queue", "default")
    installation.start("scheduler")

    assert wait_for(lambda: installation.query(IMPORTED))


@pytest.mark.one_set_up
@pytest.mark.skipif(not shutil.which("redis-server"), reason="no Redis: install redis-server")
def test_pages_work_while_the_broker_is_down_and_jobs_run_when_it_is_back(install):
    port = free_port()
    site = install(REDIS_URL=f"redis://127.0.0.1:{port}/0")
    [admin] = site.clients("admin")
    site.serve()

    upload(admin, "/books/import/", DATA / "books.csv")

    assert admin.get("/books/").status_code == 200
    assert admin.get("/readyz").json()["broker"] is False
    assert not site.query(IMPORTED)
    with servers.redis(port):
        assert wait_for(lambda: site.query(IMPORTED))


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if os.geteuid() or subprocess.call(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]):
        pytest.skip("cannot mount a small disk: that takes root")
    yield disk
    subprocess.call(["umount", "--lazy", disk])


def fill(disk, leaving):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        ballast.write(bytes(max(shutil.disk_usage(disk).free - leaving, 0)))


@pytest.mark.one_set_up
def test_a_full_disk_fails_visibly_and_loses_nothing(small_disk, install, many_books, exported):
    site = install(HEADWORD_HOME=str(small_disk))
    site.home = small_disk
    site.run("import_books", DATA / "books.csv")
    site.run("train_tags")
    [editor] = site.clients("editor")
    site.start_web()
    assert editor.post("/books/1/add/", data={"tag": "acknowledged"}).status_code == 302
    before = exported(site)

    fill(small_disk, leaving=200_000)
    training = site.run("train_tags", check=False)
    importing = site.run("import_books", many_books, check=False)
    fill(small_disk, leaving=0)
    decisions = (editor.post("/books/2/add/", data={"tag": f"tag {count}"}) for count in range(1000))
    accepted, refused = next((count, reply) for count, reply in enumerate(decisions) if reply.status_code != 302)

    assert (training.returncode, importing.returncode, refused.status_code) == (1, 1, 507)
    assert all("disk is full" in text for text in (training.stderr, importing.stderr, refused.text))
    (small_disk / "ballast").unlink()
    after = exported(site)
    assert [after[0], *after[2:]] == [before[0], *before[2:]]
    assert after[1]["tags"].count("tag ") == accepted
    assert site.query("SELECT id, fault FROM workbench_modelversion") == [(1, "")]
    site.run("train_tags")
