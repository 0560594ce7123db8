"""Curators' decisions, one at a time and in bulk."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from archivequery.api.archives import archive_named
from archivequery.api.queries import ByMethod, query_text
from archivequery.desk import bulk, decisions, undoing
from archivequery.desk.forms import DEFAULTS
from archivequery.desk.refresh import queue_refresh
from archivequery.models import Decision
from recommenders.text.folding import fold
from workbench.api.jobs import JobSummary
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, page, paged, row_id, texts
from workbench.errors import UserError
from workbench.models import Job, Role

ON_A_PAIR = {"approve": decisions.approve, "reject": decisions.reject}
ON_A_QUERY = {"finish": decisions.finish, "block": decisions.block, "unblock": decisions.unblock}


class QueryChoice(ByMethod):
    action = serializers.ChoiceField([*ON_A_PAIR, "move", *ON_A_QUERY])
    query = query_text()
    suggestion = query_text(required=False, help_text="With approve, reject and move only.")
    place = serializers.IntegerField(min_value=0, required=False, help_text="With move: counted from 0.")

    def validate(self, asked: Asked) -> Asked:
        # Ignoring a suggestion here would block the query where the caller meant the suggestion.
        if ("suggestion" in asked) == (asked["action"] in ON_A_QUERY):
            raise serializers.ValidationError({"suggestion": [_("Give this with approve, reject and move only.")]})
        if asked["action"] == "move" and "place" not in asked:
            raise serializers.ValidationError({"place": [_("Say where to move the suggestion.")]})
        return asked


class HistoryFilter(Paging):
    q = query_text(required=False, help_text="Only the decisions on this query.")
    batch = row_id(required=False, help_text="Only the parts of this bulk approval.")


class QueryDecision(serializers.ModelSerializer):
    class Meta:
        model = Decision
        fields = read_only_fields = [
            *("id", "action", "query", "suggestion", "origin", "user", "created_at", "batch", "undoes"),
            *("version", "method", "rank", "score", "detail"),
        ]


class BulkCriteria(Shape):
    queries = serializers.IntegerField(min_value=1, max_value=bulk.MOST_QUERIES, default=DEFAULTS.queries)
    per_query = serializers.IntegerField(min_value=1, max_value=10, default=DEFAULTS.per_query)
    narrower_only = serializers.BooleanField(default=DEFAULTS.narrower_only)
    lay_only = serializers.BooleanField(default=DEFAULTS.lay_only)


class BulkApproval(BulkCriteria):
    digest = serializers.CharField(max_length=64, help_text="From the preview that had the same criteria.")


class PlannedQuery(Shape):
    query = serializers.CharField()
    suggestions = texts()


class BulkPreview(Shape):
    digest = serializers.CharField(help_text="Stands for exactly these approvals.")
    approvals = PlannedQuery(many=True)
    private_queries = serializers.IntegerField(help_text="Left out, as neither catalogue nor dictionary has them.")
    private_suggestions = serializers.IntegerField()


@operation(Role.CURATOR, query=HistoryFilter, gives=paged(QueryDecision))
def list_query_decisions(call: Call, asked: Asked, slug: str) -> Asked:
    """The history, newest first. Unless you filter it, a bulk approval is one line."""
    chosen: Asked = {"folded_query": fold(asked["q"])} if "q" in asked else {}
    chosen |= {"batch": asked["batch"]} if "batch" in asked else {}
    return page(call, asked, archive_named(slug).decisions.filter(**chosen or {"batch": None}).order_by("-pk"))


@operation(Role.CURATOR, body=QueryChoice, gives=QueryDecision, status=201)
def decide_on_query(call: Call, asked: Asked, slug: str) -> Decision | None:
    """Approve, reject or move a suggestion, or finish, block or unblock a query. Visitors see it at once."""
    action, subject = asked["action"], (archive_named(slug), call.user, asked["query"])
    if action in ON_A_QUERY:
        return ON_A_QUERY[action](*subject)
    if action in ON_A_PAIR:
        return ON_A_PAIR[action](*subject, asked["suggestion"], asked["method"])
    return decisions.move(*subject, asked["suggestion"], asked["place"])


@operation(Role.CURATOR, gives=QueryDecision, status=201)
def undo_query_decision(call: Call, slug: str, decision_id: int) -> Decision | None:
    """Take a decision or a whole bulk approval back. The history keeps both."""
    return undoing.undo(get_object_or_404(archive_named(slug).decisions, pk=decision_id), call.user)


@operation(Role.CURATOR, query=BulkCriteria, gives=BulkPreview)
def preview_bulk_approval(call: Call, asked: Asked, slug: str) -> Asked:
    """What a bulk approval would publish."""
    plan = bulk.plan_approval(archive_named(slug), bulk.Criteria(**asked))
    approvals = [{"query": entry.text, "suggestions": [offer.text for offer in offers]} for entry, offers in plan.rows]
    return vars(plan) | {"digest": plan.digest, "approvals": approvals}


@operation(Role.CURATOR, body=BulkApproval, gives=QueryDecision, status=201)
def approve_in_bulk(call: Call, asked: Asked, slug: str) -> Decision:
    """Publish what a preview showed. It is refused if the suggestions have changed since."""
    digest = asked.pop("digest")
    return bulk.approve_in_bulk(archive_named(slug), call.user, bulk.Criteria(**asked), digest)


@operation(Role.CURATOR, gives=JobSummary, status=202)
def prepare_queries(call: Call, slug: str) -> Job:
    """Work out the suggestions of the next waiting queries, so that a bulk approval can take them."""
    if job := queue_refresh(archive_named(slug), call.user, further=True):
        return job
    raise UserError(_("There is no model yet. One is trained after each upload."))
