"""A simulated access log for an archive that has none, by the rule of the archive paper's section 5.2."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address
from pathlib import Path
from urllib.parse import quote, quote_plus

from django.utils.translation import gettext as _

from archivequery.imports import DESK, Kind
from archivequery.logs.rules import LogRules
from archivequery.models import Archive
from recommenders.queries.simulation import simulate_searches
from recommenders.text.folding import fold
from workbench.errors import UserError
from workbench.imports.verbs import import_now
from workbench.jobs.run import Watcher
from workbench.models import Import

RULES = LogRules(search_params=("keyword",), item_urls=("/item?id={id}",))
SITE = "https://simulated.example"
AGENT = "Mozilla/5.0 (simulated visitor)"
#: The range set aside for documentation, so no real visitor has one of these.
FIRST_ADDRESS = IPv6Address("2001:db8::1")
START = datetime(2020, 1, 1, tzinfo=UTC)
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905 (strftime follows the locale)


@dataclass(frozen=True)
class Simulation:
    seed: int = 0
    #: Never searched for.
    stop_words: Sequence[str] = ()
    #: Words of any title that contains them. Japanese has no spaces to show that 三美人 holds the word 美人.
    lay_words: Sequence[str] = ()

    def with_lay_words(self, title: str) -> str:
        return " ".join([title, *(word for word in self.lay_words if fold(word) in fold(title))])


def simulated_lines(archive: Archive, simulation: Simulation) -> Iterator[str]:
    """Each simulated access is a visitor who searches for each of its words in turn, and opens the item."""
    records = archive.items.order_by("position").values_list("identifier", "series", "title")
    titles = {identifier: simulation.with_lay_words(f"{series} {title}") for identifier, series, title in records}
    terms = archive.terms.values_list("text", flat=True)
    searches = list(simulate_searches(titles, terms, simulation.seed, simulation.stop_words))
    if not searches:
        raise UserError(_("Queries are simulated from titles. Import some items with titles first."))
    random.Random(simulation.seed).shuffle(searches)
    moment = START
    for visitor, (words, identifier) in enumerate(searches):
        for word in words:
            search = f"/search?keyword={quote_plus(word)}"
            for url, referrer in ((search, "/"), (f"/item?id={quote(identifier, safe='')}", search)):
                moment += timedelta(seconds=10)
                time = moment.strftime(f"%d/{MONTHS[moment.month - 1]}/%Y:%H:%M:%S +0000")
                client = FIRST_ADDRESS + visitor
                yield f'{client} - - [{time}] "GET {url} HTTP/1.1" 200 - "{SITE}{referrer}" "{AGENT}"\n'


def import_simulated_log(archive: Archive, simulation: Simulation, watcher: Watcher | None = None) -> Import:
    """The import is marked as simulated, and can be withdrawn when a real log comes."""
    with tempfile.TemporaryDirectory(prefix="headword-") as folder:
        path = Path(folder, "simulated.log")
        with path.open("w", encoding="ascii") as file:
            file.writelines(simulated_lines(archive, simulation))
        options = {"rules": RULES.to_dict(), "simulated": True}
        return import_now(DESK, path, scope=str(archive.pk), kind=Kind.LOG, options=options, watcher=watcher)
