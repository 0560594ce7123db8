from django.conf import settings

from headword.demo.loading import load_samples, train_missing_models
from headword.management.commands import serve
from headword.running.commands import site_url
from workbench.accounts import links
from workbench.errors import UserError
from workbench.models import Job


class Command(serve.Command):
    help = "Run Headword on sample data, in an installation of its own, and print a link that signs you in."

    def prepare(self, host: str, port: int) -> str:
        if not settings.DEMO:
            raise UserError("Start the demo with `headword demo`, which keeps its data apart from yours.")
        self.terminal.log("Loading the sample data and training its models…")
        load_samples()
        self.is_training = bool(train_missing_models())
        return f"The demo is ready. This link signs you in:\n\n  {site_url(host, port)}{links.link('demo_sign_in')}\n"

    def is_ready(self) -> bool:
        """The link waits for the first models, so that the first page already has suggestions."""
        return not self.is_training or not Job.objects.active().exists()
