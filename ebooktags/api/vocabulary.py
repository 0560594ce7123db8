"""Listing, merging, renaming and blocking tags."""

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from ebooktags.models import Tag, VocabularyChange
from ebooktags.models.books import MAX_NAME
from ebooktags.vocabulary import changes, variants
from ebooktags.vocabulary.lookup import tag_for, tags_in_use
from workbench.api.jobs import JobSummary
from workbench.api.operations import Asked, Call, operation
from workbench.api.shapes import Paging, Search, Shape, page, paged, row_of
from workbench.models import Job, Role


class TagSummary(Shape):
    id = serializers.IntegerField()
    tag = serializers.CharField(source="display")
    books = serializers.IntegerField(source="use_count")


class TagDetail(TagSummary):
    aliases: "serializers.StringRelatedField[Tag]" = serializers.StringRelatedField(many=True)


class VariantPair(Shape):
    tag = TagSummary()
    target = TagSummary(help_text="The commoner spelling.")


class TagChange(serializers.ModelSerializer):
    tag = TagSummary()
    target = TagSummary(allow_null=True)

    class Meta:
        model = VocabularyChange
        fields = ["id", "action", "tag", "target", "user", "created_at", "undoes"]


class Spelling(Shape):
    tag = serializers.CharField(max_length=MAX_NAME)


class Target(Shape):
    target = row_of(Tag.objects.all(), help_text="The other tag's id.")


@operation(Role.EDITOR, query=Search, gives=paged(TagDetail))
def list_tags(call: Call, asked: Asked) -> Asked:
    """The tags in use, most used first."""
    found = page(call, asked, tags_in_use(asked.get("q", "")))
    prefetch_related_objects(found["results"], "aliases")
    return found


@operation(Role.EDITOR, body=Spelling, gives=TagChange, status=201)
def rename_tag(call: Call, asked: Asked, tag_id: int) -> VocabularyChange | None:
    """Respell a tag. Where another tag has the new spelling, the two are merged."""
    return changes.rename(get_object_or_404(Tag, pk=tag_id), asked["tag"], call.user)


@operation(Role.EDITOR, body=Target, gives=TagChange, status=201)
def merge_tag(call: Call, asked: Asked, tag_id: int) -> VocabularyChange | None:
    """Make a tag an alias of another, on every book and in later imports."""
    return changes.merge(get_object_or_404(Tag, pk=tag_id), asked["target"], call.user)


@operation(Role.EDITOR, body=Target, gives=TagChange, status=201)
def keep_tags_apart(call: Call, asked: Asked, tag_id: int) -> VocabularyChange | None:
    """Say that two look-alikes are not variants."""
    return changes.keep_apart(get_object_or_404(Tag, pk=tag_id), asked["target"], call.user)


@operation(Role.EDITOR, query=Paging, gives=paged(TagSummary))
def list_blocked_tags(call: Call, asked: Asked) -> Asked:
    """The blocked tags, in alphabetical order."""
    return page(call, asked, Tag.objects.filter(blocked=True).order_by("key"))


@operation(Role.EDITOR, body=Spelling, gives=TagChange, status=201)
def block_tag(call: Call, asked: Asked) -> VocabularyChange | None:
    """Take a tag off every book, and keep it out of imports and suggestions."""
    return changes.block(tag_for(asked["tag"]), call.user)


@operation(Role.EDITOR, gives=TagChange, status=201)
def unblock_tag(call: Call, tag_id: int) -> VocabularyChange | None:
    """Allow a tag again. To give it back to its books too, undo the block instead."""
    return changes.unblock(get_object_or_404(Tag, pk=tag_id), call.user)


@operation(Role.EDITOR, query=Paging, gives=paged(VariantPair))
def list_variants(call: Call, asked: Asked) -> Asked:
    """The unsettled pairs that the last search for variants found, once it is done."""
    search = variants.last_search()
    found = page(call, asked, variants.open_pairs(search) if search and search.state == Job.State.DONE else [])
    return found | {"results": [{"tag": tag, "target": target} for tag, target in variants.with_tags(found["results"])]}


@operation(Role.EDITOR, gives=JobSummary, status=202)
def find_variants(call: Call) -> Job:
    """Search the vocabulary for spelling, plural and word-order variants."""
    return variants.look_for_variants(call.user)


@operation(Role.EDITOR, query=Paging, gives=paged(TagChange))
def list_tag_changes(call: Call, asked: Asked) -> Asked:
    """The vocabulary's history, newest first."""
    return page(call, asked, VocabularyChange.objects.select_related("tag", "target").defer("detail").order_by("-pk"))


@operation(Role.EDITOR, gives=TagChange, status=201)
def undo_tag_change(call: Call, change_id: int) -> VocabularyChange | None:
    """Take a change back, on every book that it touched."""
    return changes.undo_change(get_object_or_404(VocabularyChange, pk=change_id), call.user)
