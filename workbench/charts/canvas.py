"""Scales, and the SVG on which charts are drawn."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from django.utils.safestring import SafeString, mark_safe

WIDTH = 560
#: Each has a contrast of at least 3:1 on both the light and the dark page.
COLOURS = ["#3b7dd8", "#d4622a", "#2b9468", "#a364d1", "#b08400", "#d6528c", "#1d93a8", "#7d8590"]
#: Lines differ in more than colour.
DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 4"]

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class Scale:
    """Maps values to positions, between round numbers."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float, *, finest: float = 0) -> "Scale":
        known = list(values) or [0]
        low, high = min(known), max(known)
        rough = max((high - low or abs(high) or 1) / 5, finest)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        first = math.floor(low / step + 1e-9)
        last = max(math.ceil(high / step - 1e-9), first + 1)
        return cls([count * step for count in range(first, last + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


class Canvas:
    def __init__(self, title: str, height: float) -> None:
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", viewBox=f"0 0 {WIDTH} {height:g}")
        self.root.attrib |= {"font-family": "Inter, system-ui, sans-serif", "font-size": "12", "fill": "currentColor"}
        self.draw("title", title)

    def draw(self, shape: str, text: str = "", **attributes: float | str) -> None:
        named = {name.replace("_", "-"): v if isinstance(v, str) else f"{v:.2f}" for name, v in attributes.items()}
        SubElement(self.root, shape, named).text = _NOT_XML.sub("", text)

    def text(self, text: str, x: float, y: float, anchor: str = "start") -> None:
        self.draw("text", text, x=x, y=y, dy="0.35em", text_anchor=anchor)

    def line(self, x1: float, y1: float, x2: float, y2: float, **style: float | str) -> None:
        self.draw("line", "", x1=x1, y1=y1, x2=x2, y2=y2, **{"stroke": "currentColor", **style})

    def gridline(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.line(x1, y1, x2, y2, opacity=0.14)

    def svg(self) -> SafeString:
        return mark_safe(tostring(self.root, encoding="unicode"))  # ElementTree has escaped all text
