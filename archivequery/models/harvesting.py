from django.db import models
from django.utils.translation import gettext_lazy as _

from archivequery.models.archives import Archive


class HarvestSource(models.Model):
    """A service from which an archive's items are fetched."""

    class Protocol(models.TextChoices):
        EUROPEANA = "europeana", _("Europeana Search API")
        OAI = "oai", _("OAI-PMH")

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="harvest_sources")
    protocol = models.CharField(_("service"), max_length=10, choices=Protocol)
    url = models.CharField(_("address"), max_length=500)
    #: Europeana's query or an OAI-PMH set.
    selection = models.CharField(_("query or set"), max_length=500, blank=True)
    language = models.CharField(_("language"), max_length=3, blank=True)
    api_key = models.CharField(_("API key"), max_length=200, blank=True)
    #: Cut from the front of each record's id, so that it equals the id in page addresses.
    id_prefix = models.CharField(_("prefix to remove from ids"), max_length=200, blank=True)
    harvested_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"{self.get_protocol_display()}: {self.selection}".removesuffix(": ")


class HarvestPage(models.Model):
    """A fetched page of an unfinished harvest, which resumes after the last one."""

    source = models.ForeignKey(HarvestSource, models.CASCADE, related_name="pages")
    records = models.JSONField()
    #: The cursor or resumption token that leads on; blank on the last page.
    next_token = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Page {self.pk} of {self.source_id}"
