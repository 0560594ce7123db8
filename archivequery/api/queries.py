"""The queue of queries, and what is suggested for them."""

from typing import Any

from rest_framework import serializers

from archivequery.api.archives import archive_named
from archivequery.desk.entries import clean, entry_for
from archivequery.desk.queue import Queue, View
from archivequery.desk.sheet import in_words, sheet_of
from archivequery.desk.suggestions import suggest, suggest_many
from archivequery.learner import DEFAULT_METHOD
from archivequery.models import Verdict
from archivequery.text import MAX_TEXT_LENGTH
from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.suggestions import Label, Suggestion
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import MAX_BATCH, MAX_SUGGESTIONS, Paging, Shape, page, paged, texts
from workbench.models import Role


def query_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_TEXT_LENGTH, **options)


class ByMethod(Shape):
    method = serializers.ChoiceField(list(ALGORITHMS), default=DEFAULT_METHOD)


class WhichQuery(ByMethod):
    q = query_text(help_text="Any query, logged or not.")


class QueryOptions(ByMethod):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_SUGGESTIONS, default=10)


class OneQuery(QueryOptions, WhichQuery):
    pass


class ManyQueries(QueryOptions):
    queries = serializers.ListField(child=query_text(), min_length=1, max_length=MAX_BATCH)


class WhichQueue(Paging):
    view = serializers.ChoiceField(View.values, default=View.WAITING.value)


class WhichDeadEnds(Paging):
    kind = serializers.ChoiceField(["abandoned", "no-results"], default="abandoned")


class QueuedQuery(Shape):
    query = serializers.CharField(source="text")
    is_expert = serializers.BooleanField()
    weight = serializers.IntegerField(help_text="Its searches or, with no log, the items that it finds.")


class DeadEnd(Shape):
    query = serializers.CharField(source="text")
    searches = serializers.IntegerField(source="traffic")


class SuggestedQuery(Shape):
    suggestion = serializers.CharField(source="spelling")
    score = serializers.FloatField()
    label = serializers.ChoiceField([label.value for label in Label])  # type: ignore[assignment]
    is_expert = serializers.BooleanField(source="expert")
    results = serializers.IntegerField(help_text="How many items it finds.")
    items = texts(source="item_ids", help_text="The ids of a few items that link it to the query.")
    in_catalogue = serializers.BooleanField(help_text="If not, only visitors typed it, and it may be private.")
    reasons = serializers.SerializerMethodField()
    variants = serializers.SerializerMethodField()

    def get_reasons(self, suggestion: Suggestion) -> list[str]:
        return list(map(in_words, suggestion.reasons))

    def get_variants(self, suggestion: Suggestion) -> list[str]:
        return [variant.spelling for variant in suggestion.variants]


class SuggestedQueries(Shape):
    suggestions = SuggestedQuery(many=True)


class SuggestedQueryLists(Shape):
    results = serializers.ListField(child=SuggestedQuery(many=True), help_text="A list for each query, in your order.")


class QueryVerdict(serializers.ModelSerializer):
    class Meta:
        model = Verdict
        fields = read_only_fields = ["suggestion", "origin", "results", "withheld"]


class QuerySheet(SuggestedQueries):
    query = serializers.CharField()
    is_blocked = serializers.BooleanField()
    version = serializers.IntegerField(allow_null=True, help_text="Null before any training.")
    results = serializers.IntegerField(help_text="How many items the query finds.")
    read_as = serializers.CharField(help_text="What a query that finds nothing was taken to mean.")
    passed_over = SuggestedQuery(many=True, help_text="Left undecided before the last training.")
    approved = QueryVerdict(many=True)
    rejected = QueryVerdict(many=True)


@operation(Role.CURATOR, query=WhichQueue, gives=paged(QueuedQuery))
def list_queries(call: Call, asked: Asked, slug: str) -> Asked:
    """The queue: lay queries first, then the most searched."""
    return page(call, asked, Queue(archive_named(slug)).rows(asked["view"]))


@operation(Role.CURATOR, query=WhichDeadEnds, gives=paged(DeadEnd))
def list_dead_ends(call: Call, asked: Asked, slug: str) -> Asked:
    """Queries after which most visitors opened nothing, or that find no item."""
    queue = Queue(archive_named(slug))
    rows = queue.unanswered() if asked["kind"] == "abandoned" else queue.fruitless()
    return page(call, asked, rows.values("text", "traffic"))


@operation(Role.CURATOR, query=WhichQuery, gives=QuerySheet)
def read_query(call: Call, asked: Asked, slug: str) -> Asked:
    """What the query's page shows: the undecided suggestions, the approved and the rejected."""
    archive, query = archive_named(slug), clean(asked["q"])
    entry, offered = entry_for(archive, query), suggest(archive, query, asked["method"])
    sheet = sheet_of(archive, entry, offered)
    return vars(sheet) | {
        "query": entry.text,
        "is_blocked": entry.folded in sheet.blocked,
        "version": offered.version_id,
        "results": offered.found.results,
        "read_as": offered.found.read_as,
        "suggestions": [row.suggestion for row in sheet.rows],
        "passed_over": [row.suggestion for row in sheet.passed_over],
    }


@operation(Role.CURATOR, query=OneQuery, gives=SuggestedQueries)
def suggest_for_query(call: Call, asked: Asked, slug: str) -> Asked:
    """The model's list, without what is rejected or blocked. Nobody has reviewed it, so it is not for visitors."""
    [suggestions] = suggest_many(archive_named(slug), [clean(asked["q"])], asked["method"], asked["limit"])
    return {"suggestions": suggestions}


@operation(Role.CURATOR, body=ManyQueries, gives=SuggestedQueryLists)
def suggest_for_queries(call: Call, asked: Asked, slug: str) -> Asked:
    """The same for up to 100 queries."""
    queries = list(map(clean, asked["queries"]))
    return {"results": list(suggest_many(archive_named(slug), queries, asked["method"], asked["limit"]))}
