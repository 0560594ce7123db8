"""One way to find and place elements, whichever release and tag style a record is written in."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from lxml import etree

from ebooktags.formats.markup import Element, line_of

_PARSER = etree.XMLParser(resolve_entities=False, strip_cdata=False, collect_ids=False)


class Dialect:
    """Methods take reference names, and find elements under either their reference name or their short tag."""

    def __init__(self, major: str, is_short: bool) -> None:
        about = tomllib.loads(files(__package__).joinpath("elements.toml").read_text("utf-8"))[major]
        pairs = (entry.partition(":") for entry in about["names"].split())
        self.has_blocks = major == "3"
        self.is_short = is_short
        self.short_tags = {name: tag or name.lower() for name, _colon, tag in pairs}
        self._names = {tag: name for name, tag in self.short_tags.items()} | {name: name for name in self.short_tags}
        self.order = {
            "Product": about["product"].split(),
            "DescriptiveDetail": about.get("descriptive_detail", "").split(),
        }

    def name(self, element: Element) -> str:
        """The reference name; empty for a comment or a foreign element."""
        return self._names.get(element.tag, "")

    def tag(self, name: str) -> str:
        return self.short_tags[name] if self.is_short else name

    def children(self, parent: Element | None, name: str) -> Iterator[Element]:
        return iter(()) if parent is None else parent.iterchildren(name, self.short_tags.get(name, name))

    def child(self, parent: Element | None, name: str) -> Element | None:
        return next(self.children(parent, name), None)

    def text(self, parent: Element | None, name: str) -> str:
        return line_of(self.child(parent, name))

    def pick(self, parent: Element | None, name: str, code_name: str, *codes: str) -> list[Element]:
        """The composites whose code is one of `codes`, those with the first code first."""
        coded = [(self.text(child, code_name).zfill(2), child) for child in self.children(parent, name)]
        return [child for code in codes for own, child in coded if own == code]

    def block(self, product: Element, name: str) -> Element | None:
        """A block of release 3. In 2.1, what it would hold lies in the product itself."""
        return self.child(product, name) if self.has_blocks else product

    def new(self, name: str, text: str | None = None) -> Element:
        element = etree.Element(self.tag(name))
        element.text = text
        return element

    def restyle(self, element: Element) -> Element:
        for inner in element.iter(etree.Element):
            if name := self.name(inner):
                inner.tag = self.tag(name)
        return element

    def place(self, parent: Element, element: Element) -> None:
        """Add a child where the schema wants it: after all that may come before it, and after its own kind."""
        order = self.order[self.name(parent)]
        earlier = set(order[: order.index(self.name(element)) + 1])
        position = max((index + 1 for index, child in enumerate(parent) if self.name(child) in earlier), default=0)
        parent.insert(position, element)
        element.tail = parent.text
        if position and position == len(parent) - 1:
            element.tail, parent[position - 1].tail = parent[position - 1].tail, parent.text


_dialect = cache(Dialect)


def dialect_of(release: str, element: Element) -> Dialect:
    """The dialect of a product or a header."""
    return _dialect(release[0], element.tag.islower())


def parse(xml: str) -> Element:
    return etree.fromstring(xml, _PARSER)


def serialise(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)
