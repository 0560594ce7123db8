import os
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from archivequery.commands import ArchiveCommand
from archivequery.harvest.forms import EUROPEANA_URL, HarvestSourceForm
from archivequery.harvest.verbs import harvest_now
from archivequery.models import HarvestSource
from workbench.errors import UserError
from workbench.forms import validated

KEY_VARIABLE = "EUROPEANA_API_KEY"


class Command(ArchiveCommand):
    help = (
        "Harvest items: 'harvest europeana QUERY' or 'harvest oai URL'. The source is remembered, and 'harvest' "
        f"alone does all of the archive's. An interrupted harvest resumes. Europeana's key is read from {KEY_VARIABLE}."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("protocol", nargs="?", choices=HarvestSource.Protocol.values)
        parser.add_argument("target", nargs="?", default="", metavar="QUERY or URL")
        super().add_arguments(parser)
        parser.add_argument("--language", default="", help="Europeana: keep the records in one language, such as de")
        parser.add_argument("--url", default=EUROPEANA_URL, help="Europeana: the address of the Search API")
        parser.add_argument("--set", default="", help="OAI-PMH: one set")
        parser.add_argument("--id-prefix", help="cut this from the front of each id")

    def handle(self, *args: Any, **options: Any) -> None:
        sources = [self._source(options)] if options["protocol"] else self.archive(options).harvest_sources.all()
        if not sources:
            raise UserError(_("The archive has no source yet. Use 'harvest europeana QUERY' or 'harvest oai URL'."))
        for source in sources:
            self.terminal.list_problems(harvest_now(source, self.terminal))

    def _source(self, options: dict[str, Any]) -> HarvestSource:
        values = {"protocol": options["protocol"], "language": options["language"]}
        if options["protocol"] == HarvestSource.Protocol.OAI:
            values, key = values | {"url": options["target"], "selection": options["set"]}, ""
        else:
            values |= {"url": options["url"], "selection": options["target"]}
            key = os.environ.get(KEY_VARIABLE, "")
        archive = self.archive(options, create=True)
        source = archive.harvest_sources.filter(**values).first() or HarvestSource(archive=archive)
        if options["protocol"] == HarvestSource.Protocol.EUROPEANA and not key + source.api_key:
            raise UserError(_("Put your Europeana API key in the environment variable %s.") % KEY_VARIABLE)
        prefix = source.id_prefix if options["id_prefix"] is None else options["id_prefix"]
        form = HarvestSourceForm(values | {"api_key": key, "id_prefix": prefix}, instance=source)
        validated(form)
        return form.save()
