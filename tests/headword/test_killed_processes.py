"""`kill -9`, with real workers."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.installation import kill, upload
from tests.support.servers import wait_for

SERVING = "SELECT id FROM workbench_modelversion WHERE activated_at IS NOT NULL ORDER BY activated_at DESC"


def test_a_worker_killed_during_an_import_leaves_nothing_half_done(stocked, many_books, exported):
    [editor] = stocked.clients("editor")
    before = exported(stocked)
    stocked.start_web()
    worker = stocked.start("worker", "--queue", "default")
    upload(editor, "/books/import/", many_books)

    wait_for(lambda: stocked.query("SELECT count(*) FROM ebooktags_book")[0][0] > len(before))
    kill(worker)

    assert stocked.query("SELECT state FROM workbench_job ORDER BY id")[-1] == ("running",)
    assert exported(stocked) == before
    stocked.start("worker", "--queue", "default")
    stocked.start("scheduler")
    wait_for(lambda: stocked.query("SELECT 1 FROM workbench_job WHERE attempt = 2 AND state = 'done'"))
    assert len({book["id"] for book in exported(stocked)}) == len(before) + 8000
    assert stocked.query("SELECT count(*) FROM ebooktags_book") == [(len(before) + 8000,)]


def test_a_worker_killed_during_training_leaves_the_old_model_serving(stocked):
    stocked.run("train_tags")
    [admin] = stocked.clients("admin")
    stocked.start_web()
    worker = stocked.start("worker", "--queue", "training")
    admin.post("/console/models/tags/train/")

    wait_for(lambda: stocked.query("SELECT 1 FROM workbench_job WHERE state = 'running'"))
    kill(worker)

    assert stocked.query(SERVING) == [(1,)]
    assert "Accept" in admin.get("/books/1/").text
    stocked.start("worker", "--queue", "training")
    stocked.start("scheduler")
    assert set(stocked.wait_for_jobs()) == {"done"}
    assert stocked.query(SERVING) == [(2,), (1,)]


def test_every_acknowledged_decision_survives_the_web_process(stocked, exported):
    editors = stocked.clients("editor", 4)
    web = stocked.start_web()
    acknowledged = []

    def decide(number):
        for count in itertools.count():
            tag = f"tag {number} {count}"
            try:
                response = editors[number].post(f"/books/{count % 100 + 1}/add/", data={"tag": tag})
            except httpx.TransportError:
                return
            assert response.status_code == 302
            acknowledged.append(tag)

    with ThreadPoolExecutor() as pool:
        deciding = pool.map(decide, range(len(editors)))
        try:
            wait_for(lambda: len(acknowledged) > 40)
        finally:
            kill(web)
        list(deciding)

    stored = {tag for book in exported(stocked) for tag in book["tags"].split("; ") if tag.startswith("tag ")}
    assert stored >= set(acknowledged)
    assert stocked.query("SELECT count(*) FROM ebooktags_decision WHERE action = 'add'") == [(len(stored),)]
