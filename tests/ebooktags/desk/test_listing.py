from hypothesis import given
from hypothesis import strategies as st

from ebooktags.desk.listing import Outcome, Row, highlighted, is_out_of_order, keep_places, row_id
from recommenders.tags.suggestions import Reason, ReasonKind, Source, Suggestion

TAGS = st.lists(st.sampled_from("abcdefgh"), unique=True)


def ranked(tags):
    return [Suggestion(tag, 1 / place, Source.EDITORS) for place, tag in enumerate(tags, 1)]


@given(shown=TAGS, ranking=TAGS, wanted=st.integers(0, 8))
def test_shown_rows_keep_their_places_and_the_best_new_ones_come_below(shown, ranking, wanted):
    rows = keep_places(shown, ranked(ranking), {}, wanted)
    assert [row.tag for row in rows] == shown + [tag for tag in ranking[:wanted] if tag not in shown]
    assert all((row.suggestion is not None) == (row.tag in ranking) for row in rows)


def test_only_undecided_rows_can_be_out_of_order():
    assert is_out_of_order(keep_places("abc", ranked("cb"), {"a": Outcome(True)}, 2))
    assert not is_out_of_order(keep_places("abc", ranked("bc"), {"a": Outcome(True)}, 2))


def test_overlapping_phrases_are_each_marked_in_the_blurb():
    def row(tag, *spans):
        return Row(tag, Suggestion(tag, 1, Source.TEXT, (Reason(ReasonKind.IN_DESCRIPTION, spans=spans),)))

    a, b = row_id("a"), row_id("b")
    pieces = highlighted("a country house party", [row("a", (2, 15)), row("b", (10, 21))])
    assert pieces == [("a ", ""), ("country ", a), ("house", f"{a} {b}"), (" party", b)]
