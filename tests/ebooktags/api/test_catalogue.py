import pytest
from django.core.files.storage import default_storage

from tests.ebooktags.catalogue import tags, terms
from tests.support.api import Api
from workbench.models import Import


def test_a_file_is_imported_reported_on_and_withdrawn(api, curator, run_jobs):
    started = api.upload("books/imports", "id,title,Ours\nemma,Emma,romance\nx,,\n", columns='{"tags": "Ours"}')
    path = f"imports/{started['id']}"
    run_jobs("default")

    assert (started["state"], api.get(path)["state"]) == ("pending", "published")
    assert tags("emma") == ["romance"]
    assert api.rows(f"{path}/rows", "row", outcome="skipped") == [3]
    Api(curator).get(path, 403)
    Api(curator).post(f"{path}/withdraw", 403)
    api.post(f"{path}/withdraw", 202)
    run_jobs("default")
    assert (api.rows("books/imports", "state"), api.rows("books", "id")) == (["withdrawn"], [])


def test_a_refused_file_is_not_kept(api, emma, run_jobs):
    report = "search term,clicks\nmatchmaker,4\n"

    assert "names no book" in api.upload("books/imports", report, 422)["detail"]
    assert "Wrods" in api.upload("books/imports", "id,title\n1,A\n", 422, columns='{"tags": "Wrods"}')["detail"]
    assert (Import.objects.count(), default_storage.listdir("uploads")[1]) == (1, [])
    api.upload("books/imports", report, book="emma")
    run_jobs("default")
    assert terms("emma") == {"matchmaker": 4}


@pytest.mark.parametrize("columns", ["tags", "[]", "[" * 9000, r'{"\u0000": "A"}', '{"tags": {}}'], ids=len)
def test_column_corrections_must_be_names_and_headers(api, columns):
    assert "columns" in api.upload("books/imports", "id,title\n1,A\n", 400, columns=columns)["fields"]


def test_a_campaign_is_mapped_to_its_book(api, emma, run_jobs):
    api.upload("books/imports", "campaign name,customer search term,clicks\nSpring,matchmaker,4\n")
    run_jobs("default")

    api.send("put", f"campaigns/{api.rows('campaigns', 'id')[0]}", 200, {"book": emma.pk})

    assert terms("emma") == {"matchmaker": 4}


def test_a_download_moves_the_mark_of_what_has_changed(api, emma, run_jobs):
    def exported(**order):
        export = api.post("exports", 202, format="csv", **order)
        api.post(f"exports/{export['id']}/download", 422)
        assert [job.error for job in run_jobs()] == [""]
        assert api.get(f"exports/{export['id']}")["state"] == "done"
        return api.post(f"exports/{export['id']}/download", 200).decode()

    assert "Dracula" not in exported(books={"q": "emma"})
    changed = exported(only_changed=True)
    assert ("Emma" in changed, "Dracula" in changed) == (False, True)
