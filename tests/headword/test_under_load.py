import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.simulated import write_books
from headword.demo.loading import DATA
from tests.support.installation import upload

EDITORS = 20
PAUSE_SECONDS = 2


@pytest.mark.one_set_up
def test_twenty_editors_decide_through_a_large_import_and_training_on_sqlite(install, tmp_path):
    site = install()
    site.run("import_books", DATA / "books.csv")
    editors = site.clients("editor", EDITORS)
    site.serve()
    finished = threading.Event()

    def decide(number):
        """Editors share their books, so that they also meet on the same rows."""
        for count in itertools.count(1):
            address = f"/books/{count % 200 + 1}/{'add' if count % 2 else 'reject'}/"
            reply = editors[number].post(address, data={"tag": f"tag {number} {count}"}, headers={"HX-Request": "true"})
            assert (reply.status_code, reply.headers.get("HX-Trigger")) == (200, None)
            if finished.wait(PAUSE_SECONDS):
                break
        return count

    catalogue = write_books(tmp_path / "catalogue.csv", 70_000)
    with ThreadPoolExecutor(EDITORS) as pool:
        counts = pool.map(decide, range(EDITORS))
        try:
            upload(editors[0], "/books/import/", catalogue)
            endings = site.wait_for_jobs()
        finally:
            finished.set()
        counts = list(counts)

    assert set(endings) == {"done"}
    assert site.query("SELECT count(*) FROM workbench_modelversion") == [(1,)]
    assert site.query("SELECT count(*) FROM ebooktags_book")[0][0] > 70_000
    assert min(counts) > 3
    assert site.query("SELECT count(*) FROM ebooktags_decision WHERE action IN ('add', 'reject')") == [(sum(counts),)]
    tagged = "SELECT count(*) FROM ebooktags_booktag JOIN ebooktags_tag t ON t.id = tag_id WHERE t.key LIKE 'tag % %'"
    assert site.query(tagged) == [(sum((count + 1) // 2 for count in counts),)]
