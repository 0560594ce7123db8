"""Deciding on one book's tags, status and editor, or on those of every book in a filter."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from ebooktags.api.books import Selection, visible_book
from ebooktags.decisions import batches, tags, undoing, workflow
from ebooktags.desk.forms import MAX_LISTED, THRESHOLDS, ShownForm
from ebooktags.models import Batch, Book, Decision
from ebooktags.models.books import MAX_NAME
from ebooktags.search import BookFilter
from ebooktags.suggesting.wording import SOURCES
from workbench.api.jobs import JobDetail
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Shape, Share, page, paged, row_id, row_of, text
from workbench.models import Job, Role


class AsShown(Shape):
    rank = serializers.IntegerField(min_value=1, max_value=MAX_LISTED, required=False)
    score = Share(required=False)
    source = serializers.ChoiceField(list(SOURCES), required=False)  # type: ignore[assignment]
    version = row_id(required=False, allow_null=True)
    ranked_by = text(50, help_text="The algorithm, unless it was the ranker.")


class TagChoice(Shape):
    action = serializers.ChoiceField(["accept", "reject", "add", "remove", "move"])
    tag = serializers.CharField(max_length=MAX_NAME)
    edited = text(MAX_NAME, help_text="With accept: your own wording of the suggestion.")
    place = serializers.IntegerField(min_value=0, required=False, help_text="With move: counted from 0.")
    shown = AsShown(required=False, help_text="With accept and reject: the suggestion as a person saw it.")

    def validate(self, asked: Asked) -> Asked:
        if asked["action"] == "move" and "place" not in asked:
            raise serializers.ValidationError({"place": [_("Say where to move the tag.")]})
        return asked


class NewStatus(Shape):
    status = serializers.ChoiceField(Book.Status.values)


class NewAssignee(Shape):
    assignee = row_of(workflow.assignable(), allow_null=True, help_text="An editor's id, or null for nobody.")


class Threshold(Shape):
    threshold = Share(min_value=min(THRESHOLDS) / 100, help_text="The lowest score to accept.")


class BulkAcceptance(Threshold):
    books = Selection(help_text="{} is the whole catalogue.")


class BulkAssignment(NewAssignee):
    books = Selection(help_text="{} is the whole catalogue.")


class BookDecision(serializers.ModelSerializer):
    tag = serializers.CharField(allow_null=True)

    class Meta:
        model = Decision
        fields = [
            *("id", "book", "action", "tag", "user", "created_at", "batch", "undoes"),
            *("model_version", "rank", "score", "source", "detail"),
        ]


class BookBatch(serializers.ModelSerializer):
    class Meta:
        model = Batch
        fields = read_only_fields = ["id", "user", "created_at", "job", "undoes", "detail"]


@operation(Role.EDITOR, query=Paging, gives=paged(BookDecision))
def list_book_decisions(call: Call, asked: Asked, book_id: int) -> Asked:
    """A book's history, newest first."""
    return page(call, asked, get_object_or_404(Book.stored, pk=book_id).decisions.select_related("tag").order_by("-pk"))


@operation(Role.EDITOR, body=TagChoice, gives=BookDecision, status=201)
def decide_on_tag(call: Call, asked: Asked, book_id: int) -> Decision | None:
    """Accept or reject a suggestion, or add, remove or move a tag. Sending it twice decides once."""
    book, tag, shown = visible_book(book_id), asked["tag"], ShownForm(asked.get("shown", {}))
    match asked["action"]:
        case "accept":
            return tags.accept(book, tag, call.user, shown.shown(), asked.get("edited", ""))
        case "reject":
            return tags.reject(book, tag, call.user, shown.shown())
        case "add":
            return tags.add(book, tag, call.user)
        case "remove":
            return tags.remove(book, tag, call.user)
        case _move:
            return tags.move(book, tag, asked["place"], call.user)


@operation(Role.EDITOR, gives=BookDecision, status=201)
def undo_book_decision(call: Call, book_id: int, decision_id: int) -> Decision | None:
    """Take a decision back. The history keeps both."""
    return undoing.undo(get_object_or_404(visible_book(book_id).decisions, pk=decision_id), call.user)


@operation(Role.EDITOR, body=NewStatus, gives=BookDecision)
def set_status(call: Call, asked: Asked, book_id: int) -> Decision | None:
    """Mark a book as new, in progress or done."""
    return workflow.set_status(visible_book(book_id), asked["status"], call.user)


@operation(Role.EDITOR, body=NewAssignee, gives=BookDecision)
def assign_book(call: Call, asked: Asked, book_id: int) -> Decision | None:
    """Give a book to an editor."""
    return workflow.assign(visible_book(book_id), asked["assignee"], call.user)


@operation(Role.EDITOR, body=Threshold, gives=BookBatch, status=201)
def accept_above(call: Call, asked: Asked, book_id: int) -> Batch | None:
    """Accept all of one book's suggestions from a score upwards. No model learns from these."""
    return batches.accept_above(visible_book(book_id), asked["threshold"], call.user)


@operation(Role.EDITOR, body=BulkAcceptance, gives=JobDetail, status=202)
def accept_in_bulk(call: Call, asked: Asked) -> Job:
    """Do the same for every book in a filter. The job's result names the batch."""
    return batches.accept_in_bulk(BookFilter.parse(asked["books"]), asked["threshold"], call.user)


@operation(Role.EDITOR, body=BulkAssignment, gives=JobDetail, status=202)
def assign_in_bulk(call: Call, asked: Asked) -> Job:
    """Give every book in a filter to an editor."""
    return batches.assign_in_bulk(BookFilter.parse(asked["books"]), asked["assignee"], call.user)


@operation(Role.EDITOR, query=Paging, gives=paged(BookBatch))
def list_batches(call: Call, asked: Asked) -> Asked:
    """Decisions that were made in one step, newest first."""
    return page(call, asked, Batch.objects.order_by("-pk"))


@operation(Role.EDITOR, gives=JobDetail, status=202)
def undo_batch(call: Call, batch_id: int) -> Job:
    """Undo a batch. What an editor has confirmed or changed since stays."""
    return batches.undo_batch(get_object_or_404(Batch, pk=batch_id), call.user)
