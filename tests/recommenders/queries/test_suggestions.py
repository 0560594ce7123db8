from dataclasses import replace

import pytest

from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Decision, Item, Snapshot
from recommenders.queries.suggestions import Ground, Label, Reason
from recommenders.queries.training import train
from recommenders.text.matching import finds, searchable


def shown(model, query, **options):
    return {suggestion.query: suggestion for suggestion in model.suggest(query, **options).suggestions}


def retrained(prints, *decisions):
    return train(replace(prints, decisions=decisions), QuerySettings(epochs=1))


def test_a_lay_query_leads_to_the_expert_one_with_its_reasons(model):
    first = model.suggest("美人").suggestions[0]
    assert (first.query, first.label, first.expert, first.results) == ("三美人", Label.NARROWER, True, 3)
    assert first.item_ids == ("13", "14", "15")
    assert {Reason(Ground.CLICKS, 3), Reason(Ground.ARTIST, text="喜多川歌麿")} <= set(first.reasons)


def test_stations_come_before_the_popular_artist(model):
    queries = list(shown(model, "東海道", limit=20))
    assert queries[0] == "東海道五十三次"
    assert queries.index("箱根") < queries.index("廣重")
    assert shown(model, "東海道", limit=20)["廣重"].label == Label.RELATED


def test_fragments_collapse_into_the_whole_phrase(model):
    suggestions = shown(model, "国芳")
    assert {"程義経", "義経恋"} <= {variant.query for variant in suggestions["程義経恋源"].variants}
    assert suggestions.keys().isdisjoint({"程義経", "義経恋"})


def test_names_that_differ_by_one_kanji_stay_apart_but_numerals_do_not():
    names = ["東海道五十三次", "東海道五十三次", "東海道五拾三次", "東海道五十三対"]
    model = train(Snapshot([Item(str(number), {"series": name}) for number, name in enumerate(names)]))
    groups = {query: [variant.query for variant in s.variants] for query, s in shown(model, "東海道").items()}
    assert groups == {"東海道五十三次": ["東海道五拾三次"], "東海道五十三対": []}


def test_every_suggestion_finds_as_many_items_as_it_says(model, prints):
    texts = [searchable(item.fields.values()) for item in prints.items]
    for found in model.suggest_each({query for query, _, _ in prints.clicks}):
        scores = [suggestion.score for suggestion in found.suggestions]
        assert scores == sorted(scores, reverse=True)
        for suggestion in (each for head in found.suggestions for each in (head, *head.variants)):
            assert 0 < suggestion.results == sum(finds(suggestion.query, text) for text in texts)
            assert suggestion.reasons


@pytest.mark.parametrize("query", ["比叡山", "zebra", "12345"])
def test_without_evidence_nothing_is_suggested(model, query):
    assert model.suggest(query).suggestions == ()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("東海道五十三欠", "東海道五十三次"),
        ("kanagwa wave", "kanagawa wave"),
        ("ハコネ", "箱根"),
        ("sanbijin", "三美人"),
        ("Tōkaid", "東海道五十三次"),
        ("goyu", "御油"),
        ("広重箱根", "広重 箱根"),
    ],
)
def test_a_query_that_finds_nothing_is_read_as_what_was_meant(model, typed, meant):
    found = model.suggest(typed)
    assert (found.results, found.read_as) == (0, meant)
    assert (found.suggestions[0].query, found.suggestions[0].label) == (meant, Label.SPELLING)


def test_a_reading_field_gives_the_titles_reading():
    model = train(Snapshot([Item("1", {"title": "蒲原 夜之雪", "Reading": "かんばら よるのゆき"})]))
    assert model.suggest("kambara").read_as == "蒲原"


@pytest.mark.parametrize(
    ("typed", "whole"), [("名所江戸", "名所江戸百景"), ("great wa", "The Great Wave off Kanagawa")]
)
def test_a_half_typed_query_is_completed(model, typed, whole):
    assert model.suggest(typed).suggestions[0].spelling == whole


def test_a_logged_query_that_finds_nothing_still_has_its_clicks(model):
    assert Reason(Ground.CLICKS, 1) in shown(model, "山田太郎の家")["美人"].reasons


def test_an_archive_with_no_log_suggests_from_its_catalogue(prints):
    model = train(replace(prints, clicks=()))
    found = model.suggest("美人")
    assert found.from_catalogue
    assert (found.suggestions[0].query, found.suggestions[0].logged) == ("三美人", False)
    assert model.rank(["美人"])[0][0][0] == "三美人"
    assert model.likely_queries(1) == ["歌川廣重"]


@pytest.mark.parametrize(
    ("text", "public"),
    [("広重", True), ("GREAT wave", True), ("wave great", False), ("箱根 東海道", False), ("山田太郎の家", False)],
)
def test_only_text_that_occurs_word_for_word_is_in_the_catalogue(model, text, public):
    assert model.in_catalogue(text) == public


def test_a_rejected_suggestion_takes_its_fragments_with_it(model, prints):
    after = retrained(prints, Decision("国芳", "程義経恋源", approved=False))
    for suggestions in (shown(after, "国芳"), shown(model, "国芳", exclude=["程義経恋源"])):
        assert suggestions
        assert suggestions.keys().isdisjoint({"程義経恋源", "程義経", "義経恋"})


def test_decisions_carry_over_to_other_queries(prints):
    scores = [
        shown(retrained(prints, *(Decision(query, "三島", approved) for query in queries)), "東海道")["三島"].score
        for queries, approved in [("a", False), ("", False), ("a", True)]
    ]
    assert scores[0] < scores[1] < scores[2]


def test_a_curators_own_suggestion_is_offered_again(prints):
    suggestion = shown(retrained(prints, Decision("美人", "箱根", approved=True)), "美人")["箱根"]
    assert Reason(Ground.APPROVED, 1) in suggestion.reasons
