"""Fetching a source's pages, each stored as it comes, and writing them out as an item table."""

from collections.abc import Callable
from typing import IO

from django.utils.translation import gettext as _

from archivequery.harvest import europeana, oai
from archivequery.harvest.network import Client
from archivequery.harvest.pages import FIELDS, Page, TokenExpired
from archivequery.models import HarvestSource
from workbench.errors import UserError
from workbench.jobs.run import Run
from workbench.tables import write_csv

MAX_RECORDS = 2_000_000
MAX_PAGES = 200_000


def fetch_pages(source: HarvestSource, run: Run) -> None:
    """Go on after the last stored page, until the service has no more."""
    resumes = source.pages.exists()
    try:
        _fetch_remaining(source, run)
    except TokenExpired:
        source.pages.all().delete()
        if not resumes:
            raise
        run.log(_("The service has forgotten where the last harvest stopped, so this one starts again."))
        _fetch_remaining(source, run)


def write_items(source: HarvestSource, stream: IO[bytes]) -> None:
    pages = source.pages.order_by("pk").values_list("records", flat=True).iterator(100)
    records = (record | {"id": record["id"].removeprefix(source.id_prefix)} for page in pages for record in page)
    write_csv(stream, FIELDS, ([record.get(name, "") for name in FIELDS] for record in records))


def _fetch_remaining(source: HarvestSource, run: Run) -> None:
    tokens, count, share = [], 0, 0.0
    for token, records in source.pages.order_by("pk").values_list("next_token", "records").iterator(100):
        tokens.append(token)
        count += len(records)
    if tokens:
        run.log(_("Going on after %s records.") % f"{count:,}")
    token, seen = tokens[-1] if tokens else "", set(tokens)
    while token or not seen:
        page = _fetch(source, token, lambda step, share=share: run.progress(share, step))  # type: ignore[misc]
        if page.next_token in seen and not page.records:  # some services end by repeating their last token
            page = Page([])
        count, token = count + len(page.records), page.next_token
        if token in seen:
            source.pages.all().delete()
            raise UserError(_("The service leads back to a page that it has already given."))
        if max(count, page.total or 0) > MAX_RECORDS or len(seen) >= MAX_PAGES:
            raise UserError(_("A harvest takes at most %s records. Narrow the query or set.") % f"{MAX_RECORDS:,}")
        seen.add(token)
        with run.committing():
            source.pages.create(records=page.records, next_token=token)
        share = count / page.total if page.total else 0.0
        run.progress(share, _("%s records") % f"{count:,}")
    if not count:
        source.pages.all().delete()
        raise UserError(_("The service has no records for this query, set or language."))
    run.log(_("Fetched %s records.") % f"{count:,}")


def _fetch(source: HarvestSource, token: str, report: Callable[[str], None]) -> Page:
    if source.protocol == HarvestSource.Protocol.OAI:
        reply = Client(source.url, {}, report).get(oai.parameters(source.selection, token))
        return oai.read_page(reply.status, reply.body)
    client = Client(source.url, {"X-Api-Key": source.api_key}, report)
    reply = client.get(europeana.parameters(source.selection, source.language, token))
    try:
        return europeana.read_page(reply.status, reply.body, source.language)
    except UserError as error:  # it may quote the key
        raise UserError(str(error).replace(source.api_key, "…")[:500]) from None
