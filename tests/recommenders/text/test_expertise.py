from recommenders.text.expertise import ExpertRule

QUERIES = ["美人", "三美人", "見返り美人図", "広重 東海道"]


def test_the_threshold_is_the_mean_length_of_keywords():
    assert ExpertRule.fit(QUERIES).mean_length == (2 + 3 + 6 + 2 + 3) / 5


def test_a_keyword_is_expert_if_long_or_in_the_dictionary():
    rule = ExpertRule.fit(QUERIES, ["三美人", "廣重"])
    assert [rule.is_expert(query) for query in QUERIES] == [False, True, True, True]
    assert rule.keyword_share(QUERIES) == 3 / 5


def test_an_archive_with_no_queries_uses_the_papers_mean():
    rule = ExpertRule.fit([])
    assert (rule.is_expert("東海道"), rule.is_expert("江戸名所")) == (False, True)
