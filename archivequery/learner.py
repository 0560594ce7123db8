"""How an archive's query model is trained, served, compared and watched."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.utils.translation import gettext as _

from archivequery.imports import DESK
from archivequery.models import Archive, Decision, Edition, Origin, Term
from archivequery.snapshots import snapshot_of
from archivequery.training_form import TrainingForm
from recommenders.queries.settings import QuerySettings
from recommenders.text.folding import fold
from recommenders.training import TrainingError
from workbench.errors import UserError
from workbench.jobs.run import Run
from workbench.models import Import, ModelVersion, Role
from workbench.versions.learners import Activity, Case, Learner, Trained, register

if TYPE_CHECKING:
    from recommenders.queries.model import QueryModel

DEFAULT_METHOD = "fusion"
COMPARED_QUERIES = 6


def methods() -> dict[str, str]:
    """The selectable methods' labels, by name."""
    from recommenders.queries.algorithms import ALGORITHMS

    return {name: _(algorithm.label) for name, algorithm in ALGORITHMS.items()}


class QueryLearner(Learner["QueryModel"]):
    name = "queries"
    role = Role.CURATOR

    @property
    def format(self) -> int:  # type: ignore[override]  # Asked for late, since the model's module brings NumPy.
        from recommenders.queries.model import FORMAT

        return FORMAT

    def scopes(self) -> dict[str, str]:
        return {str(pk): name for pk, name in Archive.objects.values_list("pk", "name")}

    def settings_form(self, scope: str, data: dict[str, Any] | None = None) -> TrainingForm:
        return TrainingForm(Archive(pk=int(scope)).statistics(Edition.Kind.ITEMS).get("fields", []), data)

    def train(self, scope: str, settings: dict[str, Any], run: Run) -> Trained:
        from recommenders.queries.training import train

        run.progress(0, _("Reading the archive"))
        snapshot = snapshot_of(Archive(pk=int(scope)))
        if not snapshot.items and not snapshot.clicks:
            raise UserError(_("There is nothing to learn from. Import items or clicks first."))
        sizes = {"items": len(snapshot.items), "pairs": len(snapshot.clicks), "decisions": len(snapshot.decisions)}
        run.log(_("Learning from %(items)d items, %(pairs)d query-item pairs and %(decisions)d decisions.") % sizes)
        try:
            model = train(
                snapshot,
                QuerySettings(**settings),
                run.progress,
                lambda epoch: run.plot(epoch.number, {_("Loss"): epoch.loss, _("MSE"): epoch.mse}),
            )
        except TrainingError as error:
            raise UserError(str(error)) from error
        metrics = {name: value for name, value in model.metrics.items() if name != "epochs"}  # the job has the curves
        return Trained(model.save, metrics, model.validation)

    def load(self, folder: Path) -> "QueryModel":
        from recommenders.queries.model import QueryModel

        return QueryModel.load(folder)

    def changes(self, scope: str, since: datetime | None) -> dict[str, int]:
        archive = Archive(pk=int(scope))
        imports = Import.objects.filter(desk=DESK, scope=scope)
        decisions = archive.decisions.filter(batch=None, origin=Origin.CURATOR)
        decisions = decisions.exclude(action__in=[Decision.Action.MOVE, Decision.Action.FINISH])
        edits = Term.objects.filter(archive=archive, source=None)
        if since:
            imports = imports.filter(Q(published_at__gt=since) | Q(withdrawn_at__gt=since))
            decisions, edits = decisions.filter(created_at__gt=since), edits.filter(edited_at__gt=since)
        else:
            imports = imports.filter(state=Import.State.PUBLISHED)
        counts = {
            _("Imports and withdrawals"): imports.count(),
            _("Dictionary edits"): edits.count(),
            _("Decisions"): decisions.count(),
        }
        return {label: count for label, count in counts.items() if count}

    def compare(self, scope: str, models: Sequence["QueryModel"], search: str) -> list[Case]:
        frequent = Archive(pk=int(scope)).queries.order_by("is_expert", "-traffic").values_list("text", flat=True)
        queries = [search] if fold(search) else list(frequent[:COMPARED_QUERIES])
        queries = queries or models[0].likely_queries(COMPARED_QUERIES)
        lists = [[[s.spelling for s in found.suggestions] for found in model.suggest_each(queries)] for model in models]
        return [Case(query, own) for query, *own in zip(queries, *lists, strict=True)]

    def activity(self, scope: str) -> Activity:
        own = Decision.objects.standing().filter(archive=int(scope), origin=Origin.CURATOR, batch=None)
        shown = own.filter(action__in=[Decision.Action.APPROVE, Decision.Action.REJECT], score__isnull=False)
        return Activity(
            reviewed_label=_("Queries reviewed"),
            reviewed=own.annotate(case=F("folded_query")),
            verdicts=shown.annotate(
                accepted=ExpressionWrapper(Q(action=Decision.Action.APPROVE), BooleanField()),
                source=F("method"),
                model_version=F("version"),
            ),
            sources=methods(),
        )

    def activated(self, version: ModelVersion) -> None:
        from archivequery.desk.refresh import queue_refresh  # it needs this learner

        queue_refresh(Archive.objects.get(pk=version.scope))


QUERIES = register(QueryLearner())
