import io

import pytest

from archivequery.desk import refresh
from archivequery.desk.bulk import Criteria, approve_in_bulk, plan_approval
from archivequery.desk.decisions import approve, block, reject
from archivequery.desk.publishing import set_publishing
from archivequery.desk.undoing import undo
from archivequery.dictionary import remove_term, save_term
from archivequery.public.exports import export_suggestions
from archivequery.snapshots import snapshot_of
from tests.support.prints import ITEMS, PRIVATE, VISITORS_WORDS
from workbench.errors import UserError

EVERYTHING = Criteria(per_query=10, narrower_only=False, lay_only=False)


def pairs_of(plan):
    return {entry.text: [offer.text for offer in offers] for entry, offers in plan.rows}


def approve_previewed(archive, user, criteria=EVERYTHING):
    return approve_in_bulk(archive, user, criteria, plan_approval(archive, criteria).digest)


def exported(archive):
    stream = io.BytesIO()
    for file_type in ("csv", "json"):
        export_suggestions(archive, stream, file_type)
    return stream.getvalue().decode()


def test_it_approves_what_the_preview_showed_once_and_is_undone_in_one_step(trained, curator, public):
    criteria = Criteria(queries=2, per_query=2)
    plan = plan_approval(trained, criteria)
    assert [(query, len(texts)) for query, texts in pairs_of(plan).items()] == [("美人", 2), ("東海道", 2)]
    assert public("美人") == []
    batch = approve_in_bulk(trained, curator, criteria, plan.digest)
    assert approve_in_bulk(trained, curator, criteria, plan.digest) == batch
    assert {query: public(query) for query in ("美人", "東海道", "義経")} == pairs_of(plan) | {"義経": []}
    assert snapshot_of(trained).decisions == []
    assert batch.parts.filter(origin="bulk", user=curator, rank__gte=1).count() == 4
    undo(batch, curator)
    assert not trained.verdicts.exists()
    assert pairs_of(plan_approval(trained, criteria)) == pairs_of(plan)


def test_a_preview_that_is_out_of_date_approves_nothing(trained, curator):
    plan = plan_approval(trained, EVERYTHING)
    reject(trained, curator, "美人", "見返り美人")
    block(trained, curator, "三美人")
    with pytest.raises(UserError, match="changed since this preview"):
        approve_in_bulk(trained, curator, EVERYTHING, plan.digest)
    assert {"見返り美人", "三美人"} <= set(pairs_of(plan)["美人"])
    assert not {"見返り美人", "三美人"} & set(pairs_of(plan_approval(trained, EVERYTHING))["美人"])


def test_undoing_it_keeps_what_curators_have_decided_since(trained, curator, public):
    batch = approve_previewed(trained, curator)
    rejection = reject(trained, curator, "美人", "見返り美人")
    approve(trained, curator, "美人", "北斎")
    undo(batch, curator)
    assert public("美人") == ["北斎"]
    undo(rejection, curator)
    assert public("美人") == ["北斎"]


@pytest.mark.parametrize("how", ["bulk", "automatic"])
def test_text_that_only_visitors_typed_is_never_released_unseen(trained, curator, run_jobs, public, how):
    assert VISITORS_WORDS in trained.entries.get(text="美人").waiting
    assert trained.entries.get(text=PRIVATE).waiting
    if how == "bulk":
        approve_previewed(trained, curator)
    else:
        set_publishing(trained, curator, [], automatically=True)
        run_jobs()
    assert "三美人" in public("美人")
    assert public(PRIVATE) == public(VISITORS_WORDS) == []
    assert "山田" not in exported(trained)
    assert VISITORS_WORDS not in exported(trained)
    approve(trained, curator, "美人", VISITORS_WORDS)
    assert VISITORS_WORDS in public("美人")


def test_the_dictionary_as_it_is_now_decides_what_is_public(trained):
    save_term(trained, VISITORS_WORDS)
    assert VISITORS_WORDS in pairs_of(plan_approval(trained, EVERYTHING))["美人"]
    remove_term(trained, VISITORS_WORDS)
    plan = plan_approval(trained, EVERYTHING)
    assert VISITORS_WORDS not in pairs_of(plan)["美人"]
    assert plan.private_queries >= 1
    assert plan.private_suggestions >= 1


def test_text_that_leaves_the_catalogue_is_no_longer_released(trained, curator, load, run_jobs, public):
    load("items", ITEMS.replace("見返り美人", "美人 見返り美 返り美人"))
    assert plan_approval(trained, EVERYTHING).rows == []  # the lists have yet to be checked against it
    run_jobs()
    assert "見返り美人" not in pairs_of(plan_approval(trained, EVERYTHING))["美人"]
    approve_previewed(trained, curator)
    assert "三美人" in public("美人")
    assert public("義経")
    load("items", ITEMS.replace("義経", "頼朝") + "15,国芳 牛若 弁慶 静,,")
    run_jobs()
    assert public("義経") == []
    assert "private" in trained.verdicts.filter(query="義経").values_list("withheld", flat=True)


def test_automatic_publishing_is_off_until_chosen_and_never_repeats_what_was_undone(trained, curator, train, public):
    assert not trained.verdicts.exists()
    set_publishing(trained, curator, [], automatically=True)
    train()
    first = public("美人")
    assert 0 < len(first) <= 5
    assert snapshot_of(trained).decisions == []
    undo(trained.decisions.get(action="bulk", origin="automatic"), curator)
    train()
    assert not set(first) & set(public("美人"))


def test_the_next_queries_are_prepared_on_request(stocked, curator, train, run_jobs, client_of, monkeypatch):
    monkeypatch.setattr(refresh, "PREPARED_LAY", 1)
    train()
    assert list(pairs_of(plan_approval(stocked, Criteria()))) == ["美人"]
    client_of(curator).post("/archives/prints/bulk/prepare/")
    run_jobs()
    assert list(pairs_of(plan_approval(stocked, Criteria()))) == ["美人", "東海道"]


def test_text_released_as_a_term_goes_with_the_term_unless_a_curator_vouches(trained, curator, run_jobs, public):
    save_term(trained, VISITORS_WORDS)
    approve_previewed(trained, curator)
    assert VISITORS_WORDS in public("美人")
    remove_term(trained, VISITORS_WORDS)
    run_jobs()
    assert VISITORS_WORDS not in public("美人")
    approval = approve(trained, curator, "美人", VISITORS_WORDS)
    assert VISITORS_WORDS in public("美人")
    undo(approval, curator)
    run_jobs()
    assert VISITORS_WORDS not in public("美人")
