"""How the tag model is trained, served, compared and watched."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django import forms
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.decisions.undoing import standing
from ebooktags.imports import DESK, LEARNER
from ebooktags.models import Book, Decision, VocabularyChange
from ebooktags.search import BookFilter
from ebooktags.suggesting.snapshot import snapshot
from ebooktags.suggesting.wording import SOURCES
from recommenders.tags.books import Settings
from recommenders.training import TrainingError
from workbench.errors import UserError
from workbench.jobs.run import Run
from workbench.models import Import, Role
from workbench.versions.folders import DamagedModel
from workbench.versions.learners import Activity, Case, Learner, Trained, register

if TYPE_CHECKING:
    from recommenders.tags.model import TagModel

COMPARED_BOOKS = 6

_DEFAULTS = Settings()


class SettingsForm(forms.Form):
    training_books = forms.IntegerField(
        label=gettext_lazy("Training books"),
        help_text=gettext_lazy("The ranker learns its weights from this many. Every book serves as evidence."),
        initial=_DEFAULTS.training_books,
        min_value=100,
        max_value=50_000,
    )
    epochs = forms.IntegerField(label=gettext_lazy("Epochs"), initial=_DEFAULTS.epochs, min_value=1, max_value=100)
    validation_books = forms.IntegerField(
        label=gettext_lazy("Validation books"),
        help_text=gettext_lazy("Model versions are scored and compared on this many."),
        initial=_DEFAULTS.validation_books,
        min_value=10,
        max_value=20_000,
    )
    neighbours = forms.IntegerField(
        label=gettext_lazy("Neighbours"),
        help_text=gettext_lazy("How many similar books the similarity algorithms draw on."),
        initial=_DEFAULTS.neighbours,
        min_value=1,
        max_value=100,
    )
    seed = forms.IntegerField(label=gettext_lazy("Seed"), initial=_DEFAULTS.seed, min_value=0, max_value=2**31 - 1)


class TagLearner(Learner["TagModel"]):
    name = LEARNER
    role = Role.EDITOR

    @property
    def format(self) -> int:  # type: ignore[override]  # Asked for late, since the model's module brings NumPy.
        from recommenders.tags.model import FORMAT

        return FORMAT

    def scopes(self) -> dict[str, str]:
        return {"": _("Tags")}

    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> forms.Form:
        return SettingsForm(data)

    def train(self, scope: str, settings: dict[str, Any], run: Run) -> Trained:
        from recommenders.tags.training import train

        run.progress(0, _("Reading the catalogue"))
        if not (books := snapshot()) and not Book.stored.exists():
            raise UserError(_("There are no books to learn from. Import some first."))
        run.log(_("Learning from %s books.") % f"{len(books):,}")
        try:
            model = train(books, Settings(**settings), lambda share, step: run.progress(share, _(step)))
        except TrainingError as error:
            raise UserError(str(error)) from error
        return Trained(model.save, model.metrics, model.validation)

    def load(self, folder: Path) -> "TagModel":
        from recommenders.storage import UnreadableModel
        from recommenders.tags.model import TagModel

        try:
            return TagModel.load(folder)
        except UnreadableModel as error:
            raise DamagedModel(str(error)) from error

    def changes(self, scope: str, since: datetime | None) -> dict[str, int]:
        imports = Import.objects.filter(desk=DESK)
        # Assigning a book, finishing it or accepting in bulk teaches the model nothing.
        idle = [Decision.Action.ASSIGN, Decision.Action.STATUS]
        rows = {
            _("Imports"): (imports.filter(state=Import.State.PUBLISHED), "published_at"),
            _("Withdrawn imports"): (imports.filter(state=Import.State.WITHDRAWN), "withdrawn_at"),
            _("Decisions"): (Decision.objects.filter(batch=None).exclude(action__in=idle), "created_at"),
            _("Vocabulary changes"): (VocabularyChange.objects.all(), "created_at"),
        }
        counts = {
            label: (found.filter(**{f"{time}__gt": since}) if since else found).count()
            for label, (found, time) in rows.items()
        }
        return {label: count for label, count in counts.items() if count}

    def compare(self, scope: str, models: Sequence["TagModel"], search: str) -> list[Case]:
        """Each book's own tags are hidden from the models, as in validation."""
        found = BookFilter.parse({"q": search}).books()
        ids = list(found.values_list("pk", flat=True)[:COMPARED_BOOKS])
        books = [book.undecided() for book in snapshot(ids)]
        lists = [model.suggest(books, reasons=False) for model in models]
        return [
            Case(book.title, [[suggestion.tag for suggestion in of_model[row]] for of_model in lists])
            for row, book in enumerate(books)
        ]

    def activity(self, scope: str) -> Activity:
        by_hand = standing(Decision.objects.filter(batch=None)).exclude(action=Decision.Action.ASSIGN)
        # The other algorithms' scores are no confidences, and they say nothing of a model version's ranker.
        verdicts = by_hand.filter(action__in=[Decision.Action.ACCEPT, Decision.Action.REJECT], rank__isnull=False)
        verdicts = verdicts.exclude(detail__has_key="algorithm").annotate(accepted=Q(action=Decision.Action.ACCEPT))
        return Activity(_("Books reviewed"), by_hand.annotate(case=F("book")), verdicts, SOURCES)


tag_learner = register(TagLearner())
