"""Working out what an import, or its withdrawal, changes in books that exist. `publishing` applies the result."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from ebooktags.imports.statements import IMPORTED, Account, Heard, add_up, hear, names_in
from ebooktags.imports.vocabulary import Vocabulary
from ebooktags.models import Book, BookTag, Decision, Identifier, Rejection, StagedBook, StagedValue
from ebooktags.models.books import METADATA, listed, search_text
from workbench.database import insert_rows, short_transaction
from workbench.imports.report import Outcome
from workbench.models import Import


@dataclass
class Standing:
    """A book as it is now."""

    columns: dict[str, Any]
    imported: dict[int, str] = field(default_factory=dict)  # Tag → origin, in order, of those no editor has touched.
    decided: set[int] = field(default_factory=set)  # The tags that editors kept or rejected.
    undone: set[int] = field(default_factory=set)  # Those that editors put on and then took back.
    reordered: bool = False

    def without_undone(self, tags: dict[int, str]) -> dict[int, str]:
        """An export from before an undo still has the tag as an editor's, and must not bring it back."""
        return {tag: origin for tag, origin in tags.items() if origin == IMPORTED or tag not in self.undone}


def _standings(books: list[int]) -> dict[int, Standing]:
    rows = Book.stored.filter(pk__in=books).values("pk", "brought_by", "withdrawn", "deleted", "corrections", *METADATA)
    standings = {row["pk"]: Standing(row) for row in rows}
    tags = BookTag.objects.filter(book__in=books).order_by("book", "position", "pk")
    for book, tag, origin, touched in tags.values_list("book", "tag", "origin", "touched"):
        if touched:
            standings[book].decided.add(tag)
        else:
            standings[book].imported[tag] = origin
    for book, tag in Rejection.objects.filter(book__in=books).values_list("book", "tag"):
        standings[book].decided.add(tag)
    for book in Decision.objects.filter(book__in=books, action=Decision.Action.REORDER).values_list("book", flat=True):
        standings[book].reordered = True
    undos = Decision.objects.filter(book__in=books, undoes__action__in=[Decision.Action.ACCEPT, Decision.Action.ADD])
    for book, tag in undos.values_list("book", Coalesce("tag__merged_into", "tag")):
        standings[book].undone.add(tag)
    return standings


def _changed_fields(standing: Standing, account: Account, tags: dict[int, str]) -> list[str]:
    now, corrected = standing.columns, standing.columns["corrections"] or {}
    names = [name for name, value in account.metadata.items() if value != now[name] and name not in corrected]
    labels = [str(Book._meta.get_field(name).verbose_name) for name in names]  # type: ignore[union-attr]
    wanted = [tag for tag in tags if tag not in standing.decided]
    if set(wanted) != standing.imported.keys() or (wanted != list(standing.imported) and not standing.reordered):
        labels.append(_("tags"))
    if account.withdrawn != now["withdrawn"]:
        labels.append(_("withdrawn by the publisher") if account.withdrawn else _("no longer withdrawn"))
    return labels


class Stager:
    """Stages books as they will be once `imports` are those in effect. `source` is the one that comes or goes."""

    def __init__(self, source: Import, imports: set[int], vocabulary: Vocabulary) -> None:
        self._source, self._imports, self._vocabulary = source, imports, vocabulary

    def stage(self, books: list[int]) -> dict[int, tuple[Outcome, str]]:
        """What becomes of each book, in words for the report."""
        heard, standings = hear(books), _standings(books)
        accounts = {
            book: account
            for book, standing in standings.items()
            if (account := add_up(self._in_effect(heard[book]), by_hand=standing.columns["brought_by"] is None))
        }
        self._vocabulary.learn(tag for account in accounts.values() for tag in account.tags)

        outcomes, staged = {}, []
        for book, account in accounts.items():
            standing = standings[book]
            changes_hands = account.brought_by != standing.columns["brought_by"]
            speaks_of_tags = any("tags" in said for by, said in heard[book] if by == self._source.pk)
            tags = self._vocabulary.resolve(account.tags) if speaks_of_tags or changes_hands else standing.imported
            tags = standing.without_undone(tags)
            changed = _changed_fields(standing, account, tags)
            if changed or changes_hands:
                staged.append((book, account, tags))
            title = account.metadata["title"] or standing.columns["title"]
            if standing.columns["deleted"]:
                outcomes[book] = Outcome.SKIPPED, _("%s was deleted by an editor, and stays so.") % title
            elif changes_hands:
                outcomes[book] = Outcome.ADDED, _("%s is back, with its decisions.") % title
            else:
                outcomes[book] = (
                    (Outcome.CHANGED, f"{title}: {', '.join(changed)}") if changed else (Outcome.UNCHANGED, title)
                )
        with short_transaction():
            _write(staged)
            if self._source.pk not in self._imports:
                self._hand_on_identifiers(heard)
        return outcomes

    def _in_effect(self, statements: list[Heard]) -> Iterator[Heard]:
        return (statement for statement in statements if statement.brought_by in self._imports)

    def _hand_on_identifiers(self, heard: dict[int, list[Heard]]) -> None:
        """Give an identifier to another import that states it. Both are published, so nothing changes yet."""
        heirs = defaultdict(list)
        own = Identifier.objects.filter(book__in=list(heard)).values_list("pk", "book", "kind", "value", "brought_by")
        for pk, book, kind, value, brought_by in own:
            stating = (by for by, said in self._in_effect(heard[book]) if (kind, value) in names_in(said))
            if brought_by == self._source.pk and (heir := next(stating, None)):
                heirs[heir].append(pk)
        for heir, identifiers in heirs.items():
            Identifier.objects.filter(pk__in=identifiers).update(brought_by=heir)


def _write(staged: list[tuple[int, Account, dict[int, str]]]) -> None:
    insert_rows(
        StagedBook,
        ["book", "brought_by", "withdrawn", "search_text", *METADATA],
        (
            (book, account.brought_by, account.withdrawn, search_text(account.metadata), *account.metadata.values())
            for book, account, _tags in staged
        ),
    )
    values: list[tuple[int, int | None, str, str, int]] = []
    for book, account, tags in staged:
        values += [(book, tag, origin, "", position) for position, (tag, origin) in enumerate(tags.items())]
        values += [(book, None, "", category, 0) for category in listed(account.metadata["categories"])]
    insert_rows(StagedValue, ["book", "tag_id", "origin", "category", "position"], values)
