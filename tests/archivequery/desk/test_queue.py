import pytest

from archivequery.desk.decisions import approve, block, finish, reject
from archivequery.desk.entries import entry_for
from archivequery.desk.queue import Queue, View
from archivequery.desk.sheet import sheet_of
from archivequery.desk.suggestions import suggest
from archivequery.desk.undoing import undo
from tests.support.prints import ITEMS, TRAFFIC, log_of
from workbench.imports.verbs import withdraw


def listed(archive, view=View.WAITING):
    queue = Queue(archive)
    texts = [row["text"] for row in queue.rows(view)]
    assert queue.counts()[view] == len(texts)
    return texts


def sheet(archive, query):
    return sheet_of(archive, entry_for(archive, query), suggest(archive, query))


def test_lay_queries_come_first_and_each_kind_by_traffic(stocked):
    queries = listed(stocked)
    assert queries[:4] == ["美人", "東海道", "義経", "広重"]
    assert TRAFFIC["見返り美人"] > TRAFFIC["美人"]
    assert queries.index("見返り美人") == stocked.queries.filter(is_expert=False).count()


def test_what_is_covered_blocked_finished_or_without_evidence_leaves_the_queue(trained, curator):
    approve(trained, curator, "美人", "三美人")
    block(trained, curator, "東海道")
    done = finish(trained, curator, "義経")
    assert listed(trained)[0] == "広重"
    assert [listed(trained, view) for view in list(View)[1:]] == [[], ["美人"], ["zzz"], ["東海道"]]
    assert Queue(trained).coverage() == pytest.approx(TRAFFIC["美人"] / sum(TRAFFIC.values()))
    undo(done, curator)
    assert listed(trained)[0] == "義経"


def test_a_blocked_suggestion_leaves_the_lists_of_other_queries(trained, curator, client_of):
    def waiting():
        return client_of(curator).get("/archives/prints/").context["page"].rows[0]["waiting"]

    assert "三美人" in waiting()
    block(trained, curator, "三美人")
    assert "三美人" not in waiting()
    assert "三美人" not in [row.suggestion.query for row in sheet(trained, "美人").rows]


def test_skipping_goes_on_down_the_queue_and_then_round(stocked):
    queue, queries = Queue(stocked), listed(stocked)
    assert [queue.next_after(entry_for(stocked, query), View.WAITING) for query in queries] == [*queries[1:], "美人"]


def test_after_retraining_decisions_stand_and_only_what_is_new_is_shown(trained, curator, load, train, public):
    approve(trained, curator, "義経", "義経記")
    reject(trained, curator, "美人", "三美人")
    finish(trained, curator, "美人")
    passed_over = {row.suggestion.query for row in sheet(trained, "義経").rows}
    assert passed_over
    load("items", "id,title\n20,義経千本桜\n")
    load("counts", "query,item_id,count\n義経,20,5\n義経千本桜,20,5\n", name="more.csv")
    train()

    assert public("義経") == ["義経記"]
    assert "三美人" not in [suggestion.query for suggestion in suggest(trained, "美人").found.suggestions]
    assert "義経" in listed(trained, View.NEW)
    after = sheet(trained, "義経")
    assert [(row.suggestion.query, row.is_new) for row in after.rows] == [("義経千本桜", True)]
    assert {row.suggestion.query for row in after.passed_over} <= passed_over
    finish(trained, curator, "義経")
    assert "義経" not in listed(trained, View.NEW)


def test_approving_a_variant_settles_its_group(trained, curator):
    (group,) = (row.suggestion for row in sheet(trained, "義経").rows if row.suggestion.variants)
    assert {"程義経", "義経恋", "程義経恋源"} <= {member.query for member in (group, *group.variants)}
    assert approve(trained, curator, "義経", group.variants[0].spelling).action == "approve"
    assert group.query not in [row.suggestion.query for row in sheet(trained, "義経").rows]


def test_a_suggestion_is_withheld_while_it_finds_no_item(stocked, curator, load, run_jobs, public):
    extra = load("items", "id,title\n20,美人と猫\n", name="extra.csv")
    approve(stocked, curator, "美人", "美人と猫")
    withdraw(extra, curator)
    run_jobs("default")
    run_jobs()
    assert public("美人") == []
    load("items", "id,title\n20,美人と猫\n", name="extra.csv")
    run_jobs()
    assert public("美人") == ["美人と猫"]


def test_an_archive_with_no_log_has_a_queue_of_its_own_words(archive, load, train, curator, client_of):
    load("items", ITEMS)
    train()
    first = listed(archive)[0]
    assert first in ITEMS
    assert Queue(archive).coverage() is None
    assert "This archive has no log" in client_of(curator).get("/archives/prints/").text
    page = client_of(curator).get("/archives/prints/query/", {"q": "美人"}).text
    assert "from the catalogue and dictionary alone" in page
    assert "三美人" in page


def test_frequent_queries_that_lead_nowhere_are_listed(archive, load, train, curator, client_of):
    load("items", ITEMS)
    load(
        "log",
        log_of([("写楽", None)] * 4 + [("広重", None)] * 2 + [("広重", 6)] + [("美人", 1)] * 5 + [("美人", None)]),
    )
    train()
    client = client_of(curator)
    rows = client.get("/archives/prints/dead-ends/").context["page"]
    assert [(row["text"], row["abandoned"], row["results"]) for row in rows] == [("写楽", 4, 0), ("広重", 2, 3)]
    rows = client.get("/archives/prints/dead-ends/?kind=no-results").context["page"]
    assert [row["text"] for row in rows] == ["写楽"]


def test_searches_follow_an_import_with_no_training(archive, load, curator):
    load("counts", "query,item_id,count\na,1,1\nb,1,3\nc,1,4\n")
    for query in "ab":
        approve(archive, curator, query, "z")
    load("counts", "query,item_id,count\na,1,6\nc,1,4\n")
    queue = Queue(archive)
    assert [(row["text"], row["weight"]) for row in queue.rows(View.PUBLISHED)] == [("a", 6), ("b", 0)]
    assert (queue.coverage(), queue.counts()[View.WAITING]) == (0.6, 1)
