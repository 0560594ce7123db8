from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from archivequery.desk.decisions import approve, block, move, reject, unblock
from archivequery.desk.suggestions import suggest
from archivequery.desk.undoing import undo
from archivequery.models import Archive, Decision
from workbench.errors import UserError


@pytest.fixture
def approve_all(stocked, curator):
    return lambda *texts: [approve(stocked, curator, "美人", text) for text in texts]


def test_approvals_are_published_in_their_order_and_can_be_reordered(approve_all, stocked, curator, public):
    approve_all("三美人", "見返り美人", "歌麿")
    moved = move(stocked, curator, "美人", "歌麿", 0)
    assert public("美人") == ["歌麿", "三美人", "見返り美人"]
    undo(moved, curator)
    assert public("美人") == ["三美人", "見返り美人", "歌麿"]


def test_a_decision_records_what_was_on_show(trained, curator):
    offered = suggest(trained, "美人", "shared_clicks")
    second = offered.found.suggestions[1]
    decision = approve(trained, curator, "美人", second.spelling, "shared_clicks")
    assert (decision.action, decision.user, decision.method) == ("approve", curator, "shared_clicks")
    assert (decision.rank, decision.score, decision.version_id) == (2, second.score, offered.version_id)
    own = approve(trained, curator, "美人", "北斎")
    assert (own.action, own.rank, own.version) == ("add", None, None)


def test_a_withdrawn_suggestion_goes_at_once_and_its_undo_puts_it_back_in_place(approve_all, stocked, curator, public):
    approve_all("三美人", "見返り美人", "歌麿")
    rejection = reject(stocked, curator, "美人", "見返り美人")
    assert public("美人") == ["三美人", "歌麿"]
    undo(rejection, curator)
    assert public("美人") == ["三美人", "見返り美人", "歌麿"]


def test_undo_walks_back_through_the_decisions_on_a_pair(stocked, curator, public):
    rejection, approval = reject(stocked, curator, "美人", "三美人"), approve(stocked, curator, "美人", "三美人")
    with pytest.raises(UserError, match="curator has decided on “三美人” since"):
        undo(rejection, curator)
    undo(approval, curator)
    assert (public("美人"), stocked.verdicts.get().is_approved) == ([], False)
    undo(rejection, curator)
    assert not stocked.verdicts.exists()
    assert [decision.action for decision in stocked.decisions.order_by("pk")] == ["reject", "add", "undo", "undo"]


def test_doing_the_same_twice_decides_once(approve_all, stocked, curator):
    approve_all("歌麿")
    for verb, *arguments in [(approve, "三美人"), (move, "三美人", 0), (reject, "歌麿"), (block,), (unblock,)]:
        decision = verb(stocked, curator, "美人", *arguments)
        assert decision is not None
        assert verb(stocked, curator, "美人", *arguments) is None
    assert (undo(decision, curator) is None, undo(decision, curator) is None) == (False, True)
    assert Decision.objects.count() == 7


def test_a_blocked_query_is_neither_suggested_nor_answered_until_unblocked(approve_all, stocked, curator, public):
    approve_all("三美人", "歌麿")
    approve(stocked, curator, "三美人", "高名三美人")
    blocking = block(stocked, curator, "三美人")
    assert (public("美人"), public("三美人")) == (["歌麿"], [])
    with pytest.raises(UserError, match="is blocked"):
        approve(stocked, curator, "歌麿", "三美人")
    undo(blocking, curator)
    assert (public("美人"), public("三美人")) == (["三美人", "歌麿"], ["高名三美人"])


def test_spellings_of_one_query_share_their_decisions(stocked, curator, public):
    approve(stocked, curator, "廣重", "東海道五十三次")
    assert public("広重") == public("　廣重 ") == ["東海道五十三次"]
    assert stocked.decisions.get().query == "広重"  # as visitors typed it most


def test_archives_keep_their_decisions_apart(approve_all, curator, public):
    approve_all("三美人")
    other = Archive.objects.create(slug="maps", name="Maps")
    approve(other, curator, "美人", "古地図")
    block(other, curator, "三美人")
    assert public("美人") == ["三美人"]


@pytest.mark.parametrize(
    ("suggestion", "refusal"),
    [
        ("写楽", "finds no item"),
        (" ", "Type a query"),
        ("美人 ", "its own suggestion"),
        ("三\0美人", "plain text"),
        ("美" * 301, "at most 300"),
    ],
)
def test_a_suggestion_that_cannot_help_is_refused(approve_all, suggestion, refusal):
    with pytest.raises(UserError, match=refusal):
        approve_all(suggestion)
    assert not Decision.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_curators_on_one_query_lose_nothing(stocked, curator, admin, public):
    texts = ["三美人", "見返り美人", "歌麿", "師宣", "英泉", "箱根"]

    def work(user, own):
        for text in own:
            approve(stocked, user, "美人", text)
            move(stocked, user, "美人", text, 0)
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [curator, admin], [texts[:4], texts[:1:-1]]))
    assert sorted(public("美人")) == sorted(texts)
    assert stocked.decisions.filter(action="add").count() == len(texts)
