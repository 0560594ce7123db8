import csv
import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from archivequery.desk.decisions import approve, block, reject
from archivequery.desk.suggestions import serving_for
from archivequery.desk.undoing import undo
from archivequery.dictionary import save_term
from archivequery.learner import DEFAULT_METHOD, QUERIES
from archivequery.snapshots import snapshot_of
from recommenders.queries import algorithms
from recommenders.queries.snapshot import Decision
from workbench.models import ModelVersion


@pytest.fixture
def suggestions_of(tmp_path):
    def run(queries, *options):
        (tmp_path / "queries.csv").write_text("query,note\n" + "".join(f"{query},x\n" for query in queries))
        call_command("suggest_queries", tmp_path / "queries.csv", "--output", tmp_path / "out.csv", *options)
        return list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))

    return run


def test_a_new_algorithm_needs_only_its_entry(trained, curator, client_of, suggestions_of, monkeypatch):
    novel = algorithms.Algorithm("Novelty", algorithms.ALGORITHMS[DEFAULT_METHOD].rank)
    monkeypatch.setitem(algorithms.ALGORITHMS, "novel", novel)
    assert "selected>Novelty" in client_of(curator).get("/archives/prints/query/?q=美人&method=novel").text
    assert len(suggestions_of(["美人"], "--algorithm", "novel", "--unfiltered", "--limit", "2")) == 2


def test_the_command_trains_with_the_chosen_settings_and_draws_its_curves(stocked):
    call_command("train_queries", "--fields", "title", "--epochs", "3", "--patience", "0", "--hidden-units", "4")
    version = ModelVersion.objects.get()
    settings = serving_for(stocked).model.settings
    assert (settings.conditional_fields, settings.hidden_units) == (("title",), 4)
    assert {name: [x for x, _ in points] for name, points in version.job.curves.items()} == {
        "Loss": [1, 2, 3],
        "MSE": [1, 2, 3],
    }


@pytest.mark.parametrize(
    ("options", "refusal"),
    [([], "nothing to learn from"), (["--epochs", "0"], "epochs"), (["--fields", "colour"], "colour is not one")],
)
def test_training_that_cannot_work_says_why(archive, options, refusal):
    with pytest.raises(CommandError, match=refusal):
        call_command("train_queries", *options)


def test_with_automatic_publishing_the_commands_need_no_worker(stocked, capfd):
    stocked.publish_automatically = True
    stocked.save()
    call_command("train_queries", "--epochs", "1")
    call_command("export_suggestions")
    assert "\n美人,三美人," in capfd.readouterr().out


def test_the_command_suggests_once_for_each_query_and_obeys_decisions(trained, curator, suggestions_of):
    reject(trained, curator, "美人", "三美人")
    block(trained, curator, "義経")
    rows = suggestions_of(["美人", "義経", "東海道", "美人"], "--limit", "3")
    assert [row["query"] for row in rows] == ["美人"] * 3 + ["東海道"] * 3
    assert "三美人" not in [row["suggestion"] for row in rows]
    unfiltered = suggestions_of(["美人"], "--unfiltered", "--algorithm", "shared_clicks")
    assert "三美人" in [row["suggestion"] for row in unfiltered]
    assert sorted(unfiltered, key=lambda row: -float(row["score"])) == unfiltered


def test_suggesting_before_training_says_what_to_do(stocked, suggestions_of):
    with pytest.raises(CommandError, match="Train one first"):
        suggestions_of(["美人"])


def test_standing_decisions_reach_the_next_model_and_the_console(trained, curator):
    scope, since = str(trained.pk), timezone.now()
    assert QUERIES.changes(scope, since) == {}
    approve(trained, curator, "美人", "三美人")
    reject(trained, curator, "美人", "見返り美人")
    undo(approve(trained, curator, "義経", "義経記"), curator)
    block(trained, curator, "zzz")
    save_term(trained, "三美人")

    snapshot = snapshot_of(trained)
    assert snapshot.decisions == [Decision("美人", "三美人", True), Decision("美人", "見返り美人", False)]
    assert snapshot.blocked == ["zzz"]
    assert QUERIES.changes(scope, since) == {"Decisions": 5, "Dictionary edits": 1}
    activity, served = QUERIES.activity(scope), serving_for(trained)
    assert set(activity.reviewed.values_list("case", flat=True)) == {"美人", "zzz"}
    verdicts = activity.verdicts.order_by("pk").values_list("accepted", "source", "model_version")
    assert list(verdicts) == [(True, "fusion", served.version.pk), (False, "fusion", served.version.pk)]


def test_two_versions_are_compared_on_the_same_queries(trained, curator, train):
    first = serving_for(trained).model
    block(trained, curator, "三美人")
    train()
    case = QUERIES.compare(str(trained.pk), [first, serving_for(trained).model], "")[0]
    assert (case.label, ["三美人" in suggestions for suggestions in case.lists]) == ("美人", [True, False])
