from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.charts import Bar, BarChart, Box, BoxChart, LineChart
from workbench.charts.canvas import Scale

MARKUP = "<script>alert(1)</script>\x01"


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 6)), min_size=1))
def test_a_scale_holds_every_value_between_a_few_ticks(values):
    scale = Scale.over(values, 0, 100)

    assert 2 <= len(scale.ticks) <= 8
    assert all(-0.01 <= scale(value) <= 100.01 for value in values)


@pytest.mark.parametrize(
    "chart",
    [
        LineChart(MARKUP, "Loss", "Epoch", {MARKUP: [(1, 0.5)], "other": []}),
        BarChart(MARKUP, "Share", [Bar(MARKUP, 0.5, (0.4, 0.6))]),
        BoxChart(MARKUP, "Diversity", [Box(MARKUP, 0, 0.2, 0.4, 0.6, 1, 0.5)]),
    ],
)
def test_labels_stay_text(chart):
    drawing = ElementTree.fromstring(chart.svg())

    assert not drawing.findall(".//{*}script")
    assert drawing.find("{*}title").text == "<script>alert(1)</script>"


def test_a_line_charts_table_lines_its_series_up():
    chart = LineChart("Error", "MSE", "Epoch", {"a": [(1, 0.5), (2, 0.25)], "b": [(2, 1200)]})

    assert [chart.headers(), *chart.rows()] == [["Epoch", "a", "b"], ["1", "0.5", ""], ["2", "0.25", "1,200"]]
