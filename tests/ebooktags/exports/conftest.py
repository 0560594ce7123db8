import pytest

from ebooktags.exports.verbs import export_now, mark_downloaded, open_export, plan_export
from ebooktags.search import BookFilter


@pytest.fixture
def export(db):
    """`export("csv", publisher="Murray")` gives the export and its file's bytes, and counts as a download."""

    def run(file_format, *, profile=None, only_changed=False, download=True, **filters):
        done = export_now(plan_export(file_format, BookFilter(**filters), profile=profile, only_changed=only_changed))
        if not done.file:
            return done, b""
        if download:
            mark_downloaded(done)
        with open_export(done) as file:
            return done, file.read()

    return run
