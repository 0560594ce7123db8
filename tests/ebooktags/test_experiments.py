import io

import pytest
from django.core.management import CommandError, call_command

from tests.ebooktags.catalogue import load
from tests.ebooktags.conftest import SAMPLE
from workbench.experiments.verbs import launch_experiment, report_of
from workbench.models import Experiment, ModelVersion

FILES = ("books.csv", "search_terms.csv", "review_keywords.csv")


def test_too_little_data_is_refused_with_what_is_missing(emma):
    with pytest.raises(CommandError, match=r"on 10 books \(now 0\).*50 tagged books \(now 2\)"):
        call_command("evaluate_tags")
    assert not Experiment.objects.exists()


def test_without_review_keywords_the_command_holds_tags_out(db, tmp_path):
    load((SAMPLE / "books.csv").read_bytes())
    with pytest.raises(CommandError, match="against review keywords needs"):
        call_command("evaluate_tags", against="review_keywords")
    call_command("evaluate_tags", test_books=30, output=tmp_path / "out", stdout=(printed := io.StringIO()))
    assert "tags of 30 books that were kept out of training" in printed.getvalue()
    assert "5 algorithms had no search terms" in printed.getvalue()
    assert {"figure-1a.svg", "figure-2b.csv", "table-1.csv"} < {file.name for file in (tmp_path / "out").iterdir()}
    assert not ModelVersion.objects.exists()


def test_the_samples_review_keywords_tell_the_algorithms_apart(admin, client_of, run_jobs):
    for name in FILES:
        load((SAMPLE / name).read_bytes())
    experiment = launch_experiment("tags", "", admin)
    run_jobs()
    assert "review keywords of 69 books" in client_of(admin).get(experiment.get_absolute_url()).text
    exhibits = report_of(experiment).exhibits
    assert [len(exhibits[f"figure-1{part}"].series) for part in "abc"] == [9, 6, 5]
    assert exhibits["agreement"].cells[0][1] > 0.3


def test_the_same_seed_prints_the_same_numbers_in_another_process(installation):
    installation.run("import_books", SAMPLE / "books.csv")
    printed = []
    for salt in "12":
        installation.env["PYTHONHASHSEED"] = salt
        printed.append(installation.run("evaluate_tags").stdout)
    assert "Kendall" in printed[0]
    assert printed[0] == printed[1]
