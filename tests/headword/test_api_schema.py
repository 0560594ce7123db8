"""schemathesis calls every operation with what the schema allows, and with what it does not.

HEADWORD_FUZZ_EXAMPLES=200 makes it a long run.
"""

import json
import os
from collections import Counter

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from drf_spectacular.validation import validate_schema
from hypothesis import strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from archivequery.models import Archive
from ebooktags.decisions.tags import UNRECORDED, accept_together
from ebooktags.exports.verbs import export_now, plan_export
from ebooktags.models import Book, Campaign
from ebooktags.search import BookFilter
from ebooktags.vocabulary.changes import rename
from tests.ebooktags.catalogue import load
from tests.ebooktags.conftest import SAMPLE
from tests.support import prints
from tests.support.api import Api
from workbench.api.schema import openapi_schema
from workbench.experiments.verbs import launch_experiment
from workbench.imports.verbs import import_now
from workbench.versions.training import train_now

EXAMPLES = int(os.environ.get("HEADWORD_FUZZ_EXAMPLES", 4))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def known(admin, run_jobs, tmp_path):
    """Path parameters that name something. Random ones would get no further than 404."""
    source = load((SAMPLE / "books.csv").read_bytes())
    scope = str(Archive.objects.create(slug="prints", name="Prints").pk)
    for kind, content in {"items": prints.ITEMS, "counts": prints.COUNTS}.items():
        (tmp_path / kind).write_text(content)
        import_now("archives", tmp_path / kind, scope=scope, kind=kind)
    train_now("queries", scope, {"epochs": 2, "hidden_units": 8})
    version = train_now("tags", chosen={"epochs": 1})
    run_jobs()
    book = Book.objects.earliest("pk")
    batch = accept_together(book, {"fuzzy": UNRECORDED}, admin)
    decision = batch.decisions.get()
    return {
        "batch_id": batch.pk,
        "book_id": book.pk,
        "campaign_id": Campaign.objects.create(name="Spring").pk,
        "change_id": rename(decision.tag, "fuzzier", admin).pk,
        "decision_id": decision.pk,
        "experiment_id": launch_experiment("tags", "", admin).pk,
        "export_id": export_now(plan_export("csv", BookFilter(q=book.title))).pk,
        "file_type": "json",
        "import_id": source.pk,
        "job_id": version.job_id,
        "model": "tags",
        "project_id": "tags",
        "slug": "prints",
        "tag_id": decision.tag_id,
        "version_id": version.pk,
    }


@pytest.fixture
def site(settings):
    """The real application, kept from closing the connection that holds the test's transaction."""
    settings.API_RATE_LIMIT = 0
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_openapi_and_drawn_without_guessing(capsys):
    validate_schema(openapi_schema.__wrapped__())

    assert capsys.readouterr().err == ""


def test_no_call_fails_or_departs_from_the_schema(known, admin, site, subtests):
    headers, statuses = {"Authorization": f"Bearer {Api(admin).secret}"}, Counter()
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(openapi_schema())))
    schema.app = site

    def fuzz(operation):
        @hypothesis.settings(
            max_examples=EXAMPLES,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(cases(operation), strategies.integers(0, 9))
        def call(case, lot):
            if lot < 9:
                case.path_parameters = {name: known.get(name, value) for name, value in case.path_parameters.items()}
            with transaction.atomic():
                statuses[case.call_and_validate(headers=headers, checks=CHECKS).status_code] += 1
                transaction.set_rollback(True)

        call()

    for operation in (found.ok() for found in schema.get_all_operations()):
        with subtests.test(operation.label):
            fuzz(operation)

    print(statuses)
    assert statuses[200] > statuses[404], statuses


def cases(operation):
    modes = (
        list(schemathesis.GenerationMode)
        if operation.body or operation.query
        else [schemathesis.GenerationMode.POSITIVE]
    )
    return strategies.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])
