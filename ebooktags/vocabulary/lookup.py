"""From what somebody typed, or a model remembers, to the vocabulary's tags."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from ebooktags.models import Tag
from ebooktags.models.books import MAX_NAME
from recommenders.text.keys import key, tidy
from workbench.database import VALUES_PER_QUERY
from workbench.errors import UserError

#: A prefix with more tags than this is completed by walking down from the most used tag instead.
FEW_COMPLETIONS = 2000


def checked(spelling: str) -> str:
    """A spelling that can be a tag."""
    spelling = tidy(spelling)
    if not key(spelling):
        raise UserError(_("A tag cannot be blank."))
    if max(len(spelling), len(key(spelling))) > MAX_NAME:
        raise UserError(_("A tag can have at most %d characters.") % MAX_NAME)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in spelling):
        raise UserError(_("A tag cannot contain control characters."))
    if ";" in spelling:
        raise UserError(_("A tag cannot contain a semicolon, since exports put those between tags."))
    return spelling


def tag_for(spelling: str) -> Tag:
    """The tag that a spelling stands for. It is created if it is new."""
    # Whatever an import has let in can be decided on, so the checks are for new tags only.
    if "\0" not in spelling and (tag := Tag.objects.filter(key=key(spelling)).first()):
        return tag.merged_into or tag
    return Tag.objects.named(checked(spelling))


def tags_for(spellings: Iterable[str]) -> dict[str, int]:
    """The id of the tag that each of a model's terms stands for. New ones are created."""
    keys = {spelling: key(spelling) for spelling in spellings}
    new = [Tag(key=its_key, display=spelling) for spelling, its_key in sorted(keys.items())]
    Tag.objects.bulk_create(new, ignore_conflicts=True)
    tags = Tag.objects.in_bulk(set(keys.values()), field_name="key")
    return {spelling: tags[its_key].merged_into_id or tags[its_key].pk for spelling, its_key in keys.items()}


def present_spellings(spellings: Iterable[str]) -> dict[str, str | None]:
    """How each term is spelt after merges and renames, or None if it is blocked. Unknown terms stay as they are."""
    keys = {spelling: key(spelling) for spelling in set(spellings)}
    known: dict[str, str | None] = {}
    for step in chunked(set(keys.values()), VALUES_PER_QUERY):
        known |= _spellings_of(Tag.objects.filter(key__in=step))
    return {spelling: known.get(its_key, spelling) for spelling, its_key in keys.items()}


def redirections(keys: QuerySet[Any] | None = None) -> dict[str, str | None]:
    """The same by key, for every alias and blocked tag, or for those among some keys."""
    tags = Tag.objects.all() if keys is None else Tag.objects.filter(key__in=keys)
    return _spellings_of(tags.filter(Q(merged_into__isnull=False) | Q(blocked=True)))


def _spellings_of(tags: QuerySet[Tag]) -> dict[str, str | None]:
    rows = tags.values_list("key", "display", "blocked", "merged_into__display", "merged_into__blocked")
    return {
        its_key: None if blocked or target_blocked else target or display
        for its_key, display, blocked, target, target_blocked in rows
    }


def completions(typed: str, limit: int = 10) -> list[Tag]:
    """The most used tags that begin so, and the aliases that do."""
    start = key(typed.replace("\0", ""))[:MAX_NAME]
    if not start:
        return []
    tags = Tag.objects.starting_with(start)
    if tags[: FEW_COMPLETIONS + 1].count() > FEW_COMPLETIONS:
        tags = Tag.objects.filter(key__startswith=start)
    usable = tags.filter(Q(use_count__gt=0) | Q(merged_into__blocked=False), blocked=False)
    return list(usable.select_related("merged_into").order_by("-use_count", "key")[:limit])


def tags_in_use(containing: str = "") -> QuerySet[Tag]:
    """The vocabulary, most used first."""
    tags = Tag.objects.filter(use_count__gt=0).order_by("-use_count", "key")
    return tags.filter(key__contains=key(containing.replace("\0", ""))) if containing else tags
