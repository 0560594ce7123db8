from pathlib import Path

import archivequery.imports
import ebooktags.imports
from archivequery.models import Archive
from archivequery.simulation import Simulation, import_simulated_log
from workbench.accounts.views import DEMO_USERNAME
from workbench.imports.verbs import import_now
from workbench.models import Import, Job, ModelVersion, Role, User
from workbench.versions.learners import slots
from workbench.versions.training import launch_training

DATA = Path(__file__).with_name("data")
SIMULATION = Simulation(
    lay_words=["美人", "東海道", "富士", "江戸", "月", "雪", "雨", "橋", "滝", "役者"],
    # What the dictionary's terms leave of some titles, and nobody would type.
    stop_words=["之内", "の内", "之図", "図", "通俗", "駅", "寺", "源", "見原", "目黒元", "両雄動"],
)


def load_samples() -> None:
    """Load the sample data on the demo's first start. Later starts keep what the visitor did with it."""
    if User.objects.filter(username=DEMO_USERNAME).exists():
        return
    for name in ("books.csv", "search_terms.csv", "review_keywords.csv"):
        import_now(ebooktags.imports.DESK, DATA / name)
    archive, _created = Archive.objects.get_or_create(slug="ukiyoe", defaults={"name": "Ukiyo-e (sample data)"})
    for name in ("prints.csv", "terms.csv"):
        import_now(archivequery.imports.DESK, DATA / name, scope=str(archive.pk))
    if not Import.objects.filter(options__simulated=True, state=Import.State.PUBLISHED).exists():
        import_simulated_log(archive, SIMULATION)
    User.objects.create_user(DEMO_USERNAME, role=Role.ADMIN)  # last, since it marks the loading as complete


def train_missing_models() -> list[Job]:
    untrained = [slot for slot in slots().values() if not ModelVersion.objects.lineage(slot.learner, slot.scope)]
    return [launch_training(slot.learner, slot.scope, None) for slot in untrained]
