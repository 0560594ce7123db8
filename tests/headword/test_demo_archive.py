from archivequery.desk.queue import Queue, View
from archivequery.desk.suggestions import suggest
from archivequery.imports import DESK
from archivequery.models import Archive
from archivequery.simulation import import_simulated_log
from headword.demo.loading import DATA, SIMULATION
from workbench.imports.verbs import import_now
from workbench.versions.training import train_now


def test_the_demo_opens_on_lay_words_that_lead_to_expert_ones(db):
    archive = Archive.objects.create(slug="ukiyoe", name="Ukiyo-e")
    for name in ("prints.csv", "terms.csv"):
        import_now(DESK, DATA / name, scope=str(archive.pk))
    import_simulated_log(archive, SIMULATION)
    head = [row["text"] for row in Queue(archive).rows(View.WAITING)[:8]]
    assert {"東海道", "美人"} <= set(head[:4])
    assert set(head) <= set(SIMULATION.lay_words)

    train_now("queries", str(archive.pk), {"epochs": 2})
    assert "三美人" in suggest(archive, "美人").folded[:3]
    tokaido = set(suggest(archive, "東海道").folded)
    assert "東海道五十三次" in tokaido
    assert tokaido & {"品川", "箱根", "蒲原", "庄野", "三島"}
    assert not tokaido & {"広重", "歌川広重"}
