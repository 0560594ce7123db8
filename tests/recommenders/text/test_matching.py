from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.text.matching import finds, searchable
from recommenders.text.substrings import SubstringIndex

PRINT = searchable(["東海道五十三次 箱根", "歌川廣重"])
texts = st.text("abＡ國国𠮷ナな \0", max_size=12)


def test_every_word_must_occur_in_some_field():
    assert finds("広重　東海道", PRINT)
    assert not finds("広重 三島", PRINT)


def test_no_word_spans_two_values():
    assert not finds("箱根歌川", PRINT)


def test_a_blank_query_finds_nothing():
    assert not finds(" ", PRINT)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(texts, max_size=6), texts, st.integers(0, 6), st.integers(1, 7))
def test_the_index_agrees_with_the_rule(values, other, start, length):
    items = [searchable([value]) for value in values]
    index = SubstringIndex.build(items)
    for query in [other, *(value[start : start + length] for value in values)]:
        assert index.find(query).tolist() == [number for number, item in enumerate(items) if finds(query, item)]
