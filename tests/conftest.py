import os
from pathlib import Path

import hypothesis
import pytest
from django.core.cache import cache
from django.test import Client

from workbench.jobs.execution import run_queued
from workbench.models import Job, Role, User

pytest_plugins = ["tests.support.browser", "tests.support.installation"]

USES_DATABASE = {"db", "transactional_db", "live_server", "installation"}

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail tests that skip, unless for want of a GPU")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not item.get_closest_marker("django_db") and not USES_DATABASE.intersection(item.fixturenames):
            item.add_marker("one_set_up")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--forbid-skips") and "GPU" not in str(report.longrepr):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public test data, which is not part of the project."""
    folder = Path(os.environ.get("HEADWORD_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no public test data: set HEADWORD_TEST_DATA to its folder")
    return folder


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"
    cache.clear()


def _user(role):
    return User.objects.create_user(role.value, password="correct horse battery", role=role)


@pytest.fixture
def editor(db):
    return _user(Role.EDITOR)


@pytest.fixture
def curator(db):
    return _user(Role.CURATOR)


@pytest.fixture
def admin(db):
    return _user(Role.ADMIN)


@pytest.fixture
def client_of():
    """`client_of(editor)` is a test client on which that user is signed in."""

    def sign_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """Does the queued jobs in this process, as a worker would. `run_jobs("default")` leaves training queued."""

    def run(*queues):
        queued = Job.objects.filter(state=Job.State.QUEUED, **({"queue__in": queues} if queues else {}))
        done = []
        while job := queued.exclude(pk__in=done).order_by("pk").first():
            run_queued(job.pk)
            done.append(job.pk)
        return list(Job.objects.filter(pk__in=done).order_by("pk"))

    return run
