"""Keywords in each of the styles that publishers send, and changing them without changing the style."""

from collections.abc import Sequence

from ebooktags.formats.markup import Element, line_of
from ebooktags.formats.onix.dialects import Dialect
from recommenders.text.keys import key

PUBLIC, HIDDEN = "20", "B2"


def subjects(onix: Dialect, detail: Element | None, *schemes: str) -> list[Element]:
    main = onix.pick(detail, "MainSubject", "MainSubjectSchemeIdentifier", *schemes)
    return main + onix.pick(detail, "Subject", "SubjectSchemeIdentifier", *schemes)


def _strings(onix: Dialect, detail: Element | None, scheme: str) -> list[Element]:
    """The elements that hold keywords. Some senders put them in the code instead of the heading."""
    found = []
    for subject in subjects(onix, detail, scheme):
        for name in ("SubjectHeadingText", "SubjectCode"):
            if filled := [element for element in onix.children(subject, name) if line_of(element)]:
                found += filled
                break
    return found


def _separator(strings: Sequence[Element]) -> str:
    """What stands between keywords, as written; empty where each has a Subject of its own."""
    texts = [line_of(element) for element in strings]
    for mark in ";," if len(texts) == 1 else ";":
        if marked := [text for text in texts if mark in text]:
            return mark if mark in marked[0][:-1] and mark + " " not in marked[0] else mark + " "
    return "" if len(texts) > 1 else "; "


def _split(element: Element, separator: str) -> list[str]:
    return [word for part in line_of(element).split(separator.strip() or ";") if (word := part.strip())]


def read_keywords(onix: Dialect, detail: Element | None, scheme: str) -> tuple[str, ...]:
    strings = _strings(onix, detail, scheme)
    separator = _separator(strings)
    return tuple(dict.fromkeys(word for element in strings for word in _split(element, separator)))


def _set_text(element: Element, text: str) -> None:
    del element[:]
    element.text = text


def _new_string(onix: Dialect, detail: Element, like: Element | None = None) -> Element:
    subject, heading = onix.new("Subject"), onix.new("SubjectHeadingText")
    subject.extend([onix.new("SubjectSchemeIdentifier", PUBLIC), heading])
    if like is not None and like.tag == heading.tag:
        heading.attrib.update(like.attrib)
    onix.place(detail, subject)
    return heading


def _remove(onix: Dialect, detail: Element, element: Element) -> None:
    subject = element.getparent()
    others = [other for other in onix.children(subject, onix.name(element)) if other is not element]
    if any(map(line_of, others)):
        subject.remove(element)
    else:
        detail.remove(subject)


def write_keywords(onix: Dialect, detail: Element, keywords: Sequence[str]) -> None:
    """Make these the public keywords. One that stays keeps its Subject, and so its language and main flag."""
    strings = _strings(onix, detail, PUBLIC)
    separator = _separator(strings)
    home = {key(word): element for element in reversed(strings) for word in _split(element, separator)}
    held: dict[Element, list[str]] = {element: [] for element in strings}
    for keyword in keywords:
        element = home.get(key(keyword))
        if element is None:
            first = next(iter(held), None)
            element = first if separator and first is not None else _new_string(onix, detail, first)
        held.setdefault(element, []).append(keyword)

    has_comma = any("," in keyword for keyword in keywords)
    if not separator or (has_comma and "," in separator):
        separator = "; "
    for element, words in held.items():
        if not words:
            _remove(onix, detail, element)
        else:
            # Alone and without a semicolon, "Paris, Texas" would be read as two keywords.
            _set_text(element, separator.join(words) + (";" if has_comma and len(keywords) == 1 else ""))
