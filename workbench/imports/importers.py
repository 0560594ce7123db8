"""What a desk supplies so that its files can be previewed, imported and withdrawn."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from django.http import QueryDict
from django.utils import timezone

from workbench.imports.report import Report
from workbench.jobs.run import Run
from workbench.models import Import, Role


@dataclass(frozen=True)
class Preview:
    """The inside of the preview form. Changing any of its fields draws it again."""

    template: str
    context: dict[str, Any] = field(default_factory=dict)
    #: What must be put right before the import can start.
    problem: str = ""


class Importer(ABC):
    """One desk's importer. Its imports and withdrawals run one at a time for each scope."""

    desk: ClassVar[str]
    role: ClassVar[Role]
    #: The learner that is retrained after an import or withdrawal that came from a page.
    learner: ClassVar[str]
    #: The desk's page frame, which the preview and report pages extend.
    base_template: ClassVar[str]
    #: Included in the report page, with the import as `source`.
    report_template: ClassVar[str] = ""

    def page_context(self, scope: str) -> dict[str, Any]:
        """What `base_template` needs."""
        return {}

    @abstractmethod
    def list_url(self, scope: str) -> str:
        """The desk's page with the upload box and past imports."""

    @abstractmethod
    def desk_url(self, scope: str) -> str:
        """Where the work goes on after an import."""

    @abstractmethod
    def kind_label(self, kind: str) -> str:
        """Words for what an import holds."""

    @abstractmethod
    def preview(self, source: Import, path: Path, form: QueryDict | None) -> Preview:
        """Set `source.kind` and `source.options` from the file and the user's corrections, and show the result.

        Raises `UserError` for a file that no correction can help.
        """

    @abstractmethod
    def load(self, source: Import, path: Path, run: Run, report: Report) -> None:
        """Stage the file in short transactions, then make it count inside `publishing`.

        A command's import has had no preview, so its `options` hold only what the command gave.
        """

    @abstractmethod
    def discard(self, source: Import) -> None:
        """Delete what an import staged and never published. It must be safe to repeat."""

    @abstractmethod
    def withdraw(self, source: Import, run: Run) -> None:
        """Take a published import's rows away, inside `withdrawing`."""


IMPORTERS: dict[str, Importer] = {}


def register(importer: type[Importer]) -> type[Importer]:
    """Declare a desk's importer, in a module that its `ready()` imports."""
    IMPORTERS[importer.desk] = importer()
    return importer


@contextmanager
def publishing(source: Import, run: Run, report: Report) -> Iterator[None]:
    """The one brief transaction in which an import takes effect. Inside it the import is already published."""
    with run.committing():
        source.state, source.published_at, source.has_leftovers = Import.State.PUBLISHED, timezone.now(), False
        source.save(update_fields=["state", "published_at", "has_leftovers"])
        yield
        report.save(source)


@contextmanager
def withdrawing(source: Import, run: Run) -> Iterator[None]:
    """The transaction in which an import stops counting. Inside it the import is already withdrawn."""
    with run.committing():
        source.state, source.withdrawn_at = Import.State.WITHDRAWN, timezone.now()
        source.save(update_fields=["state", "withdrawn_at"])
        yield
