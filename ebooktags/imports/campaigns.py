"""Saying which book a campaign or an ASIN stands for. It holds for past reports as well as for future ones."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from ebooktags.imports import DESK
from ebooktags.imports.statements import published_imports
from ebooktags.imports.totals import totals, write_totals
from ebooktags.models import Book, Campaign, ReaderTerm, TermCount
from ebooktags.models.books import MAX_NAME, unpublished
from recommenders.text.keys import tidy
from workbench.errors import UserError
from workbench.imports.verbs import lock_of
from workbench.models import Job


def known_campaigns() -> QuerySet[Campaign]:
    """Those that a published report names, or that someone has settled."""
    reported = Exists(TermCount.objects.filter(~unpublished(), campaign=OuterRef("pk")))
    return Campaign.objects.filter(Q(book__isnull=False) | Q(ignored=True) | reported)


@transaction.atomic
def map_campaign(name: str, book: Book | None, *, ignored: bool = False) -> Campaign:
    """With no book the campaign's rows count for none, and unless it is `ignored` it is asked about again."""
    if Job.objects.filter(lock=lock_of(DESK, ""), state=Job.State.RUNNING).exists():
        raise UserError(_("An import is running. Map the campaign once it has finished."))
    campaign, _created = Campaign.objects.select_for_update().get_or_create(name=tidy(name)[:MAX_NAME])
    books = [pk for pk in {campaign.book_id, book.pk if book else None} if pk]
    campaign.book, campaign.ignored = book, ignored and not book
    campaign.save()
    campaign.counts.update(book=book)
    ReaderTerm.objects.filter(book__in=books).delete()
    write_totals(totals(books, published_imports()), staged=False)
    return campaign
