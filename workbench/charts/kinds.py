"""Line, bar and box charts. Each also gives its numbers as a table, for screen readers and spreadsheets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from workbench.charts.canvas import COLOURS, DASHES, WIDTH, Canvas, Scale

ROW = 22
LETTER = 6.6  # the mean width of a label's characters


def plain(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


@dataclass(frozen=True)
class Chart(ABC):
    title: str
    #: What the values measure.
    unit: str
    write: Callable[[float], str] = field(default=plain, kw_only=True)

    @abstractmethod
    def svg(self) -> SafeString: ...

    @abstractmethod
    def headers(self) -> list[str]: ...

    @abstractmethod
    def rows(self) -> list[list[str]]: ...


@dataclass(frozen=True)
class LineChart(Chart):
    x_label: str
    #: Name → (x, y) points. X counts whole things: epochs, ranks or days.
    series: Mapping[str, Sequence[Sequence[float]]]
    write_x: Callable[[float], str] = field(default=plain, kw_only=True)

    def svg(self) -> SafeString:
        named = len(self.series) > 1
        bottom = 220
        canvas = Canvas(self.title, bottom + 46 + named * 18 * ((len(self.series) + 1) // 2))
        points = [point for line in self.series.values() for point in line]
        heights = [point[1] for point in points]
        x = Scale.over((point[0] for point in points), 62, WIDTH - 24, finest=1)
        y = Scale.over([0, *heights], bottom, 26, finest=all(isinstance(height, int) for height in heights))
        canvas.text(self.unit, 0, 8)
        canvas.text(self.x_label, (x.start + x.end) / 2, bottom + 32, "middle")
        for tick in y.ticks:
            canvas.gridline(x.start, y(tick), x.end, y(tick))
            canvas.text(self.write(tick), x.start - 6, y(tick), "end")
        for tick in x.ticks:
            canvas.text(self.write_x(tick), x(tick), bottom + 14, "middle")

        for place, ((name, line), colour, dash) in enumerate(zip(self.series.items(), cycle(COLOURS), cycle(DASHES))):
            pen: dict[str, float | str] = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": dash or "none"}
            canvas.draw("polyline", "", points=" ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in line), fill="none", **pen)
            for a, b in line[-1:]:  # so that a line of one point shows
                canvas.draw("circle", cx=x(a), cy=y(b), r=2.5, fill=colour)
            if named:
                left, top = 8 + place % 2 * WIDTH / 2, bottom + 52 + place // 2 * 18
                canvas.line(left, top, left + 26, top, **pen)
                canvas.text(Truncator(name).chars(36), left + 32, top)
        return canvas.svg()

    def headers(self) -> list[str]:
        return [self.x_label, *self.series]

    def rows(self) -> list[list[str]]:
        lines = [{point[0]: point[1] for point in line} for line in self.series.values()]
        steps = sorted({x for line in lines for x in line})
        return [[self.write_x(x), *(self.write(line[x]) if x in line else "" for line in lines)] for x in steps]


def _labelled_rows(chart: Chart, labels: list[str], values: Iterable[float], margin: float) -> tuple[Canvas, Scale]:
    """The frame of a chart that has one labelled row for each thing, and values along the x axis."""
    labels = [Truncator(label).chars(36) for label in labels]
    bottom = ROW * len(labels) + 4
    canvas = Canvas(chart.title, bottom + 40)
    x = Scale.over(values, 16 + LETTER * max(map(len, labels), default=0), WIDTH - margin)
    for tick in x.ticks:
        canvas.gridline(x(tick), 0, x(tick), bottom)
        canvas.text(chart.write(tick), x(tick), bottom + 10, "middle")
    canvas.text(chart.unit, (x.start + x.end) / 2, bottom + 29, "middle")
    for place, label in enumerate(labels):
        canvas.text(label, x.start - 8, _middle(place), "end")
    return canvas, x


def _middle(place: int) -> float:
    return ROW * (place + 0.5) + 2


class Bar(NamedTuple):
    label: str
    value: float
    interval: Sequence[float] = ()


@dataclass(frozen=True)
class BarChart(Chart):
    bars: Sequence[Bar]

    def svg(self) -> SafeString:
        values = [0, *(value for bar in self.bars for value in (bar.value, *bar.interval))]
        canvas, x = _labelled_rows(self, [bar.label for bar in self.bars], values, margin=52)
        for place, bar in enumerate(self.bars):
            middle, (left, right) = _middle(place), sorted([x(0), x(bar.value)])
            canvas.draw("rect", x=left, y=middle - 7, width=right - left, height=14, rx=2, fill=COLOURS[0])
            if bar.interval:
                canvas.line(x(bar.interval[0]), middle, x(bar.interval[1]), middle, stroke_width=1.5)
            canvas.text(self.write(bar.value), WIDTH, middle, "end")
        return canvas.svg()

    def headers(self) -> list[str]:
        return [_("Name"), self.unit, *([_("From"), _("To")] if any(bar.interval for bar in self.bars) else [])]

    def rows(self) -> list[list[str]]:
        return [[bar.label, *map(self.write, [bar.value, *bar.interval])] for bar in self.bars]


class Box(NamedTuple):
    label: str
    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    mean: float


@dataclass(frozen=True)
class BoxChart(Chart):
    """Box plots. A dot marks the mean, which also stands at the right."""

    boxes: Sequence[Box]

    def svg(self) -> SafeString:
        values = [value for box in self.boxes for value in box[1:]]
        canvas, x = _labelled_rows(self, [box.label for box in self.boxes], values, margin=60)
        for place, box in enumerate(self.boxes):
            middle, left, right = _middle(place), x(box.lower_quartile), x(box.upper_quartile)
            canvas.line(x(box.low), middle, x(box.high), middle, opacity=0.6)
            canvas.draw("rect", x=left, y=middle - 7, width=right - left, height=14, rx=2, fill=COLOURS[0])
            canvas.line(x(box.median), middle - 7, x(box.median), middle + 7, stroke_width=2)
            canvas.draw("circle", cx=x(box.mean), cy=middle, r=3, fill="#fff", stroke="#000")
            canvas.text(self.write(box.mean), WIDTH, middle, "end")
        return canvas.svg()

    def headers(self) -> list[str]:
        return [_("Name"), _("Low"), _("Lower quartile"), _("Median"), _("Upper quartile"), _("High"), _("Mean")]

    def rows(self) -> list[list[str]]:
        return [[box.label, *map(self.write, box[1:])] for box in self.boxes]


def curve_charts(curves: Mapping[str, Sequence[Sequence[float]]]) -> list[Chart]:
    """A job's curves. Each has a chart of its own, since loss and error have no scale in common."""
    return [LineChart(_("%s by epoch") % name, name, _("Epoch"), {name: points}) for name, points in curves.items()]
