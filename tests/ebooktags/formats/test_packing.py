from hypothesis import given
from hypothesis import strategies as st

from ebooktags.formats.packing import Budget, Packing, pack


def test_the_best_tags_go_first_and_smaller_ones_fill_the_gaps():
    packing = pack(["sea story", "lighthouse", "shipwreck", "ai"], Budget(size=12, boxes=2))
    assert packing == Packing(("sea story ai", "lighthouse"), ("sea story", "lighthouse", "ai"), ("shipwreck",), 22, 24)


def test_bytes_are_not_characters():
    assert pack(["größe"], Budget(size=5)).packed == ("größe",)
    assert pack(["größe"], Budget(size=5, unit="bytes")).left_out == ("größe",)


def test_words_need_not_repeat():
    packing = pack(["sea story", "Sea monsters", "story"], Budget(size=18, repeat_words=False))
    assert (packing.boxes, packing.left_out) == (("sea story monsters",), ())


def test_a_tag_is_not_split_by_the_retailers_separator():
    assert pack(["Paris, Texas", "sea"], Budget(size=50, separator=", ")).boxes == ("Paris Texas, sea",)


budgets = st.builds(
    Budget,
    st.integers(1, 30),
    st.integers(1, 4),
    st.sampled_from(["bytes", "characters"]),
    st.just("; "),
    st.booleans(),
)


@given(st.lists(st.text("aü海 ", min_size=1, max_size=9), unique=True), budgets)
def test_no_box_overflows_and_every_tag_is_accounted_for(tags, budget):
    packing = pack(tags, budget)
    assert all(budget.measure(box) <= budget.size for box in packing.boxes)
    assert sorted(packing.packed + packing.left_out) == sorted(tags)
