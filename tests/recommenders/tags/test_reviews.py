from hypothesis import given
from hypothesis import strategies as st

from recommenders.tags.reviews import review_keywords


def test_keywords_are_what_several_reviewers_say():
    reviews = [
        "Great time travel story with a strong heroine. Loved it!",
        "The time travel was fun, and she is a strong heroine.",
        "Too long, but I loved Scotland.",
        "I adore Scotland and time travel. Great book.",
    ]
    assert review_keywords(reviews) == [("time travel", 3), ("Scotland", 2), ("strong heroine", 2)]


def test_a_review_posted_many_times_counts_once():
    assert review_keywords(["Visit my shop"] * 5 + ["Dragons!", "So many dragons", "Slow"]) == [("dragons", 2)]


def test_german_reviews_of_an_english_book_are_read_as_german():
    reviews = ["Die Drachen sind toll und das ist gut.", "Ich habe das Buch wegen der Drachen gelesen.", "Fine"]
    assert review_keywords(reviews, "en") == [("Drachen", 2)]


@given(st.lists(st.text(max_size=40), max_size=5))
def test_any_text_gives_counts_within_the_number_of_reviews(reviews):
    assert all(keyword and 1 <= count <= len(reviews) for keyword, count in review_keywords(reviews))
