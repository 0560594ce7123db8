import pytest

from tests.archivequery.lines import RULES, stored_clicks
from tests.support import prints
from tests.support.api import Api


@pytest.fixture
def api(curator):
    return Api(curator)


def texts(suggestions):
    return [each["suggestion"] for each in suggestions]


def test_an_archive_is_added_and_set_up(api):
    assert api.post("archives", 201, name="Edo Prints")["slug"] == "edo-prints"
    api.post("archives", 422, name="Twin", slug="edo-prints")
    api.send("patch", "archives/edo-prints", 200, {"search_url": "https://prints.example/?q="})
    api.send("put", "archives/edo-prints/publishing", 200, {"sites": ["prints.example/a"], "automatically": False})

    [archive] = api.get("archives")["results"]
    assert (archive["name"], archive["search_url"]) == ("Edo Prints", "https://prints.example/?q={query}")
    assert archive["sites"] == ["https://prints.example"]


def test_items_and_a_log_are_imported_and_the_rules_remembered(api, archive, run_jobs):
    api.upload("archives/prints/imports", prints.ITEMS)
    api.upload("archives/prints/imports", prints.log_of([("美人", 1)]), **RULES)
    run_jobs("default")
    api.upload("archives/prints/imports", prints.log_of([("義経", 11)]))
    run_jobs("default")

    assert stored_clicks(archive) == {("美人", "1"): 1, ("義経", "11"): 1}
    assert api.rows("archives/prints/imports", "kind") == ["log", "log", "items"]
    assert api.rows("archives/prints/items", "id", q="北斎") == ["9", "10"]
    assert api.get("archives/prints/statistics")["items"] == 14
    assert "義経,11,1" in api.get("archives/prints/clicks.csv").decode()


def test_the_dictionary_is_edited(api, archive):
    api.post("archives/prints/dictionary", 200, term="役者絵", reading="やくしゃえ")
    api.post("archives/prints/dictionary", 200, term="大首")
    api.post("archives/prints/dictionary", 200, term="大首絵", replacing="大首")

    assert api.rows("archives/prints/dictionary", "term", q="やく") == ["役者絵"]
    api.send("delete", "archives/prints/dictionary?term=役者絵", 204)
    assert api.rows("archives/prints/dictionary", "term") == ["大首絵"]


def test_decisions_reach_visitors_and_are_undone(api, trained, public):
    path = "archives/prints/decisions"
    assert api.rows("archives/prints/queries", "query")[0] == "美人"
    first, second, third, *_others = texts(api.get("archives/prints/query", q="美人")["suggestions"])

    api.post(path, 201, action="approve", query="美人", suggestion=first)
    api.post(path, 201, action="approve", query="美人", suggestion=second)
    api.post(path, 201, action="move", query="美人", suggestion=second, place=0)
    api.post(path, 201, action="reject", query="美人", suggestion=third)

    assert public("美人") == texts(api.get("archives/prints/query", q="美人")["approved"]) == [second, first]
    singly = [api.get("archives/prints/suggestions", q=query)["suggestions"] for query in ("美人", "義経")]
    together = api.post("archives/prints/suggestions/batch", 200, queries=["美人", "義経"])["results"]
    assert list(map(texts, together)) == list(map(texts, singly))
    assert (first in texts(singly[0]), third in texts(singly[0])) == (True, False)

    api.post(path, 400, action="block", query="美人", suggestion=first)
    block = api.post(path, 201, action="block", query="美人")
    assert public("美人") == []
    api.post(f"{path}/{block['id']}/undo", 201)
    assert f"美人,{second},1" in api.get("archives/prints/published.csv").decode()


def test_a_bulk_approval_publishes_what_its_preview_showed(api, trained, public):
    preview = api.get("archives/prints/bulk", queries=1)
    [planned] = preview["approvals"]

    api.post("archives/prints/bulk", 422, queries=2, digest=preview["digest"])
    batch = api.post("archives/prints/bulk", 201, queries=1, digest=preview["digest"])

    assert public(planned["query"]) == planned["suggestions"]
    assert api.rows("archives/prints/decisions", "action") == ["bulk"]
    assert api.rows("archives/prints/decisions", "suggestion", batch=batch["id"]) == planned["suggestions"][::-1]
