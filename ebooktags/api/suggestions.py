"""Suggested tags, for stored books and for posted metadata."""

from collections.abc import Sequence
from itertools import chain

from django.utils.translation import gettext as _
from rest_framework import serializers

from ebooktags.api.books import LISTS, Metadata, visible_book
from ebooktags.formats.identifiers import isbn_or_none
from ebooktags.formats.records import BookRecord
from ebooktags.suggesting.algorithms import RANKER
from ebooktags.suggesting.records import suggest_for_records
from ebooktags.suggesting.suggestions import EVEN, Asking, offer_for, present_model, suggest_for_stored
from ebooktags.suggesting.wording import SOURCES, Wording, word_objection
from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.suggestions import Suggestion
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import MAX_BATCH, MAX_SUGGESTIONS, Shape, Share, row_id, texts
from workbench.errors import UserError
from workbench.models import ModelVersion, Role


class TagOptions(Shape):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_SUGGESTIONS, default=10)
    readers = Share(default=EVEN, help_text="From editors' words alone (0) to readers' alone (1).")
    algorithm = serializers.ChoiceField(list(ALGORITHMS), default=RANKER)


class OneRecord(TagOptions):
    book = Metadata()


class ManyRecords(TagOptions):
    books = serializers.ListField(child=Metadata(), min_length=1, max_length=MAX_BATCH)


class ManyIds(TagOptions):
    ids = serializers.ListField(child=row_id(), min_length=1, max_length=MAX_BATCH)


class SuggestedTag(Shape):
    tag = serializers.CharField()
    score = serializers.FloatField(help_text="From the trained ranker, the probability that the tag is right.")
    source = serializers.ChoiceField(list(SOURCES))  # type: ignore[assignment]
    reasons = texts()
    objection = serializers.CharField(allow_null=True, help_text="Why retailers would refuse it.")


class FromModel(Shape):
    version = serializers.IntegerField(source="version.pk", allow_null=True, help_text="Null before any training.")


class SuggestedTags(FromModel):
    suggestions = SuggestedTag(many=True)


class BookOffer(SuggestedTags):
    held_back = SuggestedTag(many=True, help_text="Likely tags that retailers forbid.")
    lacking = SuggestedTag(many=True, help_text="Readers' own terms for this book that its tags lack.")


class SuggestedTagLists(FromModel):
    results = serializers.ListField(child=SuggestedTag(many=True), help_text="A list for each book, in your order.")


def record_of(metadata: Asked) -> BookRecord:
    fields = {name: value for name, value in metadata.items() if name != "reference"}
    fields |= {name: tuple(fields.get(name, ())) for name in LISTS} | {"isbn": isbn_or_none(fields.get("isbn", ""))}
    return BookRecord(id=metadata.get("reference"), **fields)


def _asking(asked: Asked) -> Asking:
    return Asking(asked["algorithm"], asked["readers"], asked["limit"])


def _worded(lists: Sequence[Sequence[Suggestion]]) -> list[list[Asked]]:
    wording = Wording(chain.from_iterable(lists))

    def worded(each: Suggestion) -> Asked:
        objection = word_objection(each.objection) if each.objection else None
        return each._asdict() | {"reasons": wording.reasons(each), "objection": objection}

    return [list(map(worded, suggestions)) for suggestions in lists]


def _for_records(asked: Asked, books: list[Asked]) -> tuple[ModelVersion | None, list[list[Asked]]]:
    model, version = present_model()
    return version, _worded(suggest_for_records(list(map(record_of, books)), _asking(asked), model))


@operation(Role.EDITOR, query=TagOptions, gives=BookOffer)
def suggest_for_book(call: Call, asked: Asked, book_id: int) -> Asked:
    """What the book's page offers. The ranking follows each decision on the book."""
    offer = offer_for(visible_book(book_id), _asking(asked))
    allowed = [each for each in offer.suggestions if not each.objection]
    suggestions, held_back, lacking = _worded([allowed, [s for s in offer.suggestions if s.objection], offer.lacking])
    return {"version": offer.version, "suggestions": suggestions, "held_back": held_back, "lacking": lacking}


@operation(Role.EDITOR, body=ManyIds, gives=SuggestedTagLists)
def suggest_for_books(call: Call, asked: Asked) -> Asked:
    """Suggestions for up to 100 stored books."""
    model, version = present_model()
    found = suggest_for_stored(set(asked["ids"]), _asking(asked), model)
    if missing := sorted(set(asked["ids"]) - found.keys()):
        raise UserError(_("The catalogue has no books with these ids: %s.") % ", ".join(map(str, missing)))
    return {"version": version, "results": _worded([found[pk] for pk in asked["ids"]])}


@operation(Role.EDITOR, body=OneRecord, gives=SuggestedTags)
def suggest_for_metadata(call: Call, asked: Asked) -> Asked:
    """Suggestions for a book that need not be in the catalogue. Nothing is stored."""
    version, [suggestions] = _for_records(asked, [asked["book"]])
    return {"version": version, "suggestions": suggestions}


@operation(Role.EDITOR, body=ManyRecords, gives=SuggestedTagLists)
def suggest_for_metadata_batch(call: Call, asked: Asked) -> Asked:
    """Suggestions for up to 100 books that need not be in the catalogue. Nothing is stored."""
    version, results = _for_records(asked, asked["books"])
    return {"version": version, "results": results}
