"""Fitting a book's best tags into the room that a retailer gives keywords."""

from collections.abc import Iterable
from dataclasses import dataclass

from recommenders.text.keys import key


@dataclass(frozen=True)
class Budget:
    """KDP is Budget(size=50, boxes=7). `size` is that of each box, in "characters" or in "bytes" of UTF-8."""

    size: int
    boxes: int = 1
    unit: str = "characters"
    separator: str = " "
    repeat_words: bool = True

    def measure(self, text: str) -> int:
        return len(text.encode()) if self.unit == "bytes" else len(text)


@dataclass(frozen=True)
class Packing:
    boxes: tuple[str, ...]  # As many as the budget has, empty ones too.
    packed: tuple[str, ...]
    left_out: tuple[str, ...]
    used: int
    capacity: int


def pack(tags: Iterable[str], budget: Budget) -> Packing:
    """Put each tag, best first, into the first box with room. None is cut, and none displaces a better one."""
    boxes = [""] * budget.boxes
    packed, left_out = [], []
    seen: set[str] = set()
    for tag in tags:
        text, new_words = _wording(tag, budget, seen)
        for number, box in enumerate(boxes):
            filled = budget.separator.join(filter(None, (box, text)))
            if budget.measure(filled) <= budget.size:
                boxes[number] = filled
                seen.update(new_words)
                packed.append(tag)
                break
        else:
            left_out.append(tag)
    used = sum(map(budget.measure, boxes))
    return Packing(tuple(boxes), tuple(packed), tuple(left_out), used, budget.boxes * budget.size)


def _wording(tag: str, budget: Budget, seen: set[str]) -> tuple[str, Iterable[str]]:
    """The tag as the retailer gets it, and the keys of the words that it would use up."""
    # Left in, the separator would make two keywords of "Paris, Texas".
    words = tag.replace(budget.separator.strip() or " ", " ").split()
    if budget.repeat_words:
        return " ".join(words), ()
    new: dict[str, str] = {}
    for word in words:
        if (word_key := key(word).strip(",.;:!?()")) not in seen:
            new.setdefault(word_key, word)
    return " ".join(new.values()), new
