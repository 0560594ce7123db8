import json
import stat
import zipfile

import pytest

from headword.demo.loading import DATA
from tests.support.installation import upload
from tests.support.servers import wait_for

pytestmark = pytest.mark.one_set_up


def contents(backup):
    """Every row and file of a backup, in no order."""
    with zipfile.ZipFile(backup) as archive:
        tables = {name: archive.read(name).splitlines() for name in archive.namelist() if name.startswith("tables/")}
        files = {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}
    return files | {name: sorted(map(json.loads, rows), key=lambda row: row[0]) for name, rows in tables.items()}


def test_a_running_installation_moves_whole_to_postgresql_and_machines_that_share_no_disk(
    install, own_servers, tmp_path
):
    old = install()
    old.run("import_books", DATA / "books.csv")
    old.run("import_search_terms", DATA / "search_terms.csv")
    old.run("import_items", DATA / "prints.csv")
    old.run("simulate_log", "--import")
    old.run("train_tags")
    [admin] = old.clients("admin")
    old.start_web()
    admin.post("/books/1/add/", data={"tag": "before the move"})
    old.run("backup", tmp_path / "old.zip")
    assert stat.S_IMODE((tmp_path / "old.zip").stat().st_mode) == 0o600

    web, worker = install(**own_servers), install(**own_servers)
    web.run("restore", tmp_path / "old.zip")
    web.run("backup", tmp_path / "new.zip")

    assert contents(tmp_path / "new.zip") == contents(tmp_path / "old.zip")
    assert "not empty" in web.run("restore", tmp_path / "old.zip", check=False).stderr

    [editor] = web.clients("editor")
    web.start_web("--processes", 2)
    worker.start("worker")
    assert "before the move" in editor.get("/books/1/").text
    (tmp_path / "more.csv").write_text("id,title\nnew-1,Uploaded after the move\n")
    upload(editor, "/books/import/", tmp_path / "more.csv")
    assert set(web.wait_for_jobs()) == {"done"}
    assert "Uploaded after the move" in editor.get("/books/?q=uploaded").text
    assert "Accept" in editor.get("/books/1/").text
    assert web.query("SELECT count(*) FROM workbench_modelversion WHERE fault = ''") == [(2,)]


def test_a_backup_made_during_an_import_has_none_of_it_and_a_damaged_one_restores_nothing(
    install, many_books, exported, tmp_path
):
    old, new, backup = install(), install(), tmp_path / "backup.zip"
    old.run("import_books", DATA / "books.csv")
    before = exported(old)
    importing = old.start("import_books", many_books)
    wait_for(lambda: old.query("SELECT count(*) FROM ebooktags_book")[0][0] > len(before))
    importing.suspend()  # perhaps holding the write lock, which a backup must not need
    old.run("backup", backup)
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-1000])

    assert "damaged" in new.run("restore", tmp_path / "cut.zip", check=False).stderr
    new.run("restore", backup)
    assert exported(new) == before
    assert new.query("SELECT state FROM workbench_import ORDER BY id") == [("published",), ("failed",)]
    [editor] = new.clients("editor")
    new.start_web()
    assert "Bram Stoker" in editor.get("/books/?q=dracula").text
