from tests.ebooktags.catalogue import book, tags


def test_books_are_filtered_and_paged(api, emma):
    first = api.get("books", page_size=2)
    last = api.client.get(first["next"]).json()

    assert [row["reference"] for row in first["results"] + last["results"]] == ["drac", "boat", "emma"]
    assert last["next"] is None
    assert api.rows("books", "tags", q="austen") == [["romance", "regency", "humour"]]
    assert api.rows("books", "reference", publisher="Constable") == ["drac"]
    assert api.rows("books", "reference", after=emma.pk) == ["boat", "drac"]


def test_a_walk_by_id_misses_no_book_while_books_leave_the_filter(api, emma):
    following, seen = "/api/v1/books?after=0&status=new&page_size=1", []
    while following:
        page = api.client.get(following).json()
        [found], following = page["results"], page["next"]
        seen.append(found["reference"])
        api.send("put", f"books/{found['id']}/status", 200, {"status": "done"})

    assert seen == ["emma", "boat", "drac"]


def test_a_book_is_added_corrected_deleted_and_restored(api):
    added = api.post("books", 201, title="Persuasion", authors=["Austen, Jane"], isbn="0-306-40615-2")
    path = f"books/{added['id']}"

    corrected = api.send("patch", path, 200, {"year": 1817})

    assert (added["authors"], added["isbn"]) == (["Austen, Jane"], "9780306406157")
    assert corrected == added | {"year": 1817}
    api.send("delete", path, 204)
    api.get(path, 404)
    api.post(f"{path}/restore", 204)
    assert api.get(path) == corrected


def test_decisions_are_made_once_and_undone(api, emma, editor):
    path = f"books/{emma.pk}/decisions"

    api.post(path, 201, action="accept", tag="matchmaker", edited="matchmaking", shown={"rank": 2, "source": "text"})
    api.post(path, 201, action="reject", tag="village")
    api.post(path, 204, action="reject", tag="village")
    api.post(path, 201, action="add", tag="satire")
    api.post(path, 201, action="move", tag="satire", place=0)
    removal = api.post(path, 201, action="remove", tag="regency")

    assert tags("emma") == ["satire", "romance", "humour", "matchmaking"]
    assert api.get(f"books/{emma.pk}")["rejected_tags"] == ["matchmaker", "village", "regency"]
    assert api.post(f"{path}/{removal['id']}/undo", 201)["user"] == editor.pk
    assert "regency" in tags("emma")
    assert api.rows(path, "rank")[-1] == 2
    api.post(f"books/{book('drac').pk}/decisions/{removal['id']}/undo", 404)


def test_books_get_a_status_and_an_editor(api, emma, colleague, curator):
    api.send("put", f"books/{emma.pk}/status", 200, {"status": "done"})
    api.send("put", f"books/{emma.pk}/assignee", 400, {"assignee": curator.pk})
    api.send("put", f"books/{emma.pk}/assignee", 200, {"assignee": colleague.pk})
    job = api.post("batches/assign", 202, assignee=colleague.pk, books={"q": "dracula"})

    assert api.rows("books", "status", assignee=colleague.pk) == ["new", "done"]
    api.post(f"batches/{job['result']['batch']}/undo", 202)
    assert api.rows("books", "reference", assignee="none") == ["drac", "boat"]


def test_variants_are_found_merged_and_unmerged(api, emma, run_jobs):
    api.post("tags/variants", 202)
    run_jobs()
    [pair] = api.get("tags/variants")["results"]

    change = api.post(f"tags/{pair['tag']['id']}/merge", 201, target=pair["target"]["id"])

    assert api.rows("tags", "aliases", q="humo") == [[pair["tag"]["tag"]]]
    api.post(f"tags/changes/{change['id']}/undo", 201)
    assert api.rows("tags", "books", q="humo") == [1, 1]
    api.post(f"tags/{pair['tag']['id']}/keep-apart", 201, target=pair["target"]["id"])
    assert api.get("tags/variants")["results"] == []


def test_tags_are_renamed_and_blocked(api, emma):
    [travel] = api.rows("tags", "id", q="travel")

    api.post(f"tags/{travel}/rename", 201, tag="Journeys")
    api.post("tags/blocked", 201, tag="travel")

    assert (tags("boat"), api.rows("tags/blocked", "tag")) == (["humor"], ["Journeys"])
    api.post(f"tags/{travel}/unblock", 201)
    assert api.rows("tags/changes", "action") == ["unblock", "block", "rename"]
