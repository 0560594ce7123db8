import pytest

from ebooktags.decisions.tags import Shown, accept, accept_together, reject
from ebooktags.suggesting.learner import tag_learner
from workbench.console.activity import activity_charts
from workbench.models import ModelVersion
from workbench.templatetags.workbench import confidence


def test_the_consoles_rates_count_only_what_editors_decided_one_at_a_time(sample, editor):
    version = ModelVersion.objects.get().pk
    accept(sample, "moors", editor, Shown(1, 1.0, "editors", version))
    accept(sample, "hounds", editor, Shown(2, 0.8, "readers", version))
    reject(sample, "dogs", editor, Shown(3, 0.3, "readers", version))
    accept_together(sample, {"bulk": Shown(4, 0.9, "editors", version)}, editor)

    reviewed, by_source, by_confidence, by_version = (
        chart.rows() for chart in activity_charts(tag_learner.activity(""))
    )

    assert [books for _day, books in reviewed[-2:]] == ["0", "1"]
    assert by_source == [["Editors (n = 1)", "100%"], ["Readers (n = 2)", "50%"]]
    assert by_confidence == [["20–40% (n = 1)", "0%"], ["80–100% (n = 2)", "100%"]]
    assert by_version == [[f"Version {version} (n = 3)", "67%"]]


@pytest.mark.parametrize(("score", "shown"), [(0.7999, "79%"), (0.8, "80%"), (0.29, "29%"), (0, "0%"), (None, "–")])
def test_a_score_never_shows_as_a_threshold_that_it_misses(score, shown):
    assert confidence(score) == shown
