"""Suggestions as the desk, the commands and the API give them: the model's, under today's vocabulary."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from ebooktags.models import Book
from ebooktags.models.books import listed
from ebooktags.suggesting.algorithms import RANKER
from ebooktags.suggesting.learner import tag_learner
from ebooktags.suggesting.snapshot import snapshot
from ebooktags.vocabulary.lookup import present_spellings
from recommenders.tags.books import Book as BookSnapshot
from recommenders.tags.suggestions import Objection, Reason, ReasonKind, Source, Suggestion
from recommenders.text.keys import key
from recommenders.text.languages import language_code
from recommenders.text.variants import signatures
from workbench.errors import UserError
from workbench.models import ModelVersion
from workbench.versions.serving import Serving, serving

if TYPE_CHECKING:
    from recommenders.tags.model import TagModel

#: The slider's middle, where editors' and readers' words count alike.
EVEN = 0.5
#: No book gets more tags than this from one bulk step.
MOST_AT_ONCE = 30
LACKING_TERMS = 30
MAX_LIMIT = 1000


@dataclass(frozen=True)
class Asking:
    algorithm: str = RANKER
    #: From editors' words alone (0) to readers' alone (1).
    readers: float = EVEN
    limit: int = 10
    #: Without it, variants, very unlikely tags and what retailers forbid stay in the list.
    clean: bool = True
    #: Give what retailers forbid too, each with its objection, on top of the limit.
    held_back: bool = False
    reasons: bool = True

    def __post_init__(self) -> None:
        from recommenders.tags.algorithms import ALGORITHMS

        if self.algorithm not in ALGORITHMS:
            raise UserError(_("The algorithm must be one of: %s.") % ", ".join(ALGORITHMS))
        if not 0 <= self.readers <= 1:
            raise UserError(_("The share of readers’ words must be between 0 and 1."))
        if not 1 <= self.limit <= MAX_LIMIT:
            raise UserError(_("The limit must be between 1 and %d.") % MAX_LIMIT)


@dataclass(frozen=True)
class Offer:
    """All that is suggested for one stored book."""

    book: BookSnapshot
    #: None before the first training, when key phrases and readers' own terms are all there is.
    version: ModelVersion | None
    is_calibrated: bool
    suggestions: list[Suggestion]
    #: The terms that readers use for the book and its tags lack, commonest first.
    lacking: list[Suggestion]

    def above(self, threshold: float) -> list[Suggestion]:
        return _above(self.suggestions, threshold) if self.is_calibrated else []


def present_model() -> "tuple[TagModel, ModelVersion | None]":
    served = serving(tag_learner)
    return (served.model, served.version) if served else (_untrained_model(), None)


def trained_model() -> "Serving[TagModel]":
    if (served := serving(tag_learner)) is None:
        raise UserError(_("There is no model yet, so suggestions have no confidence to go by. Train one first."))
    return served


def offer_for(book: Book, asking: Asking) -> Offer:
    from recommenders.tags.algorithms import ALGORITHMS

    model, version = present_model()
    if not (found := snapshot([book.pk])):
        raise UserError(_("This book has been deleted or withdrawn."))
    hidden = _hidden_keys({book.pk: book.hidden_keywords})
    [suggestions] = suggest(found, replace(asking, held_back=True), model, hidden)
    lacking = list(islice(_lacking(found[0], model, hidden.get(found[0].id, ())), LACKING_TERMS))
    return Offer(found[0], version, bool(version) and ALGORITHMS[asking.algorithm].calibrated, suggestions, lacking)


def objection_to(book: Book, tag: str) -> Objection | None:
    """Why retailers would refuse a tag on this book, whoever thought of it."""
    return next((present_model()[0].objection(found, tag) for found in snapshot([book.pk])), None)


def suggest_for_stored(ids: Collection[int], asking: Asking, model: "TagModel") -> dict[int, list[Suggestion]]:
    books = snapshot(ids)
    hidden = dict(Book.stored.filter(pk__in=ids).exclude(hidden_keywords="").values_list("pk", "hidden_keywords"))
    lists = suggest(books, asking, model, _hidden_keys(hidden))
    return {int(book.id): suggestions for book, suggestions in zip(books, lists, strict=True)}


def confident_suggestions(
    ids: Collection[int], threshold: float, served: "Serving[TagModel]", readers: float = EVEN
) -> dict[int, list[Suggestion]]:
    """What "accept all above" would add to each book."""
    found = suggest_for_stored(ids, Asking(readers=readers, limit=MOST_AT_ONCE, reasons=False), served.model)
    return {book: _above(suggestions, threshold) for book, suggestions in found.items()}


def suggest(
    books: Sequence[BookSnapshot], asking: Asking, model: "TagModel", hidden: Mapping[str, Collection[str]] = {}
) -> list[list[Suggestion]]:
    """A list for each book, best first. `hidden` has, by book id, the keys that must stay out of its list."""
    lists = model.suggest(books, **vars(asking))
    # Merges, renames and blocks hold at once, though the model remembers the vocabulary that it was trained on.
    spellings = present_spellings(suggestion.tag for suggestions in lists for suggestion in suggestions)
    kept = [
        _respelt(suggestions, book, spellings, hidden.get(book.id, ()))
        for book, suggestions in zip(books, lists, strict=True)
    ]
    short = [row for row, found in enumerate(lists) if len(_offered(kept[row])) < asking.limit <= len(found)]
    if short and 2 * asking.limit <= MAX_LIMIT:  # The vocabulary has thinned these lists out, so look deeper.
        deeper = suggest([books[row] for row in short], replace(asking, limit=2 * asking.limit), model, hidden)
        for row, suggestions in zip(short, deeper, strict=True):
            kept[row] = _first(suggestions, asking.limit)
    return kept


def _respelt(
    suggestions: list[Suggestion], book: BookSnapshot, spellings: Mapping[str, str | None], hidden: Collection[str]
) -> list[Suggestion]:
    if not hidden and all(spellings[suggestion.tag] == suggestion.tag for suggestion in suggestions):
        return suggestions
    taken = {*map(key, book.tags), *map(key, book.rejected_tags), *hidden}
    language = language_code(book.language)
    secret = {signature for keyword in hidden for signature in signatures(keyword, language)}
    kept = []
    for suggestion in suggestions:
        # "moby-dick" would give away the hidden keyword "Moby Dick", and so would its new name after a merge.
        if secret and not secret.isdisjoint(signatures(suggestion.tag, language)):
            continue
        if (spelling := spellings[suggestion.tag]) and key(spelling) not in taken:
            taken.add(key(spelling))
            kept.append(suggestion._replace(tag=spelling))
    return kept


def _offered(suggestions: list[Suggestion]) -> list[int]:
    """The places of those that count towards a limit, which held-back ones do not."""
    return [place for place, suggestion in enumerate(suggestions) if not suggestion.objection]


def _first(suggestions: list[Suggestion], limit: int) -> list[Suggestion]:
    offered = _offered(suggestions)
    return suggestions[: offered[limit]] if len(offered) > limit else suggestions


def _above(suggestions: list[Suggestion], threshold: float) -> list[Suggestion]:
    return [each for each in suggestions if each.score >= threshold and not each.objection][:MOST_AT_ONCE]


def _hidden_keys(keywords: Mapping[int, str]) -> dict[str, set[str]]:
    """A book's hidden keywords must never become public ones."""
    return {str(book): set(map(key, listed(text))) for book, text in keywords.items()}


def _lacking(book: BookSnapshot, model: "TagModel", hidden: Collection[str]) -> Iterator[Suggestion]:
    if not book.search_terms and not book.review_keywords:
        return
    language = language_code(book.language)
    taken = {signature for tag in (*book.tags, *book.rejected_tags, *hidden) for signature in signatures(tag, language)}
    searched = sorted(book.search_terms.items(), key=lambda term: -term[1])
    reasons = [(term, Reason(ReasonKind.SEARCHED, count)) for term, count in searched]
    for term, reason in reasons + [(keyword, Reason(ReasonKind.IN_REVIEWS)) for keyword in book.review_keywords]:
        if taken.isdisjoint(forms := signatures(term, language)):
            taken |= forms
            yield Suggestion(term, 0, Source.READERS, (reason,), model.objection(book, term))


@cache
def _untrained_model() -> "TagModel":
    from recommenders.tags.training import train

    return train([])
