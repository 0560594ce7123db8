from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tags_accuracy import marked, ndcg, suggest
from benchmarks.tags_data import read_books
from recommenders.tags.books import Book
from recommenders.tags.learned import learning
from recommenders.tags.suggestions import Reason, ReasonKind, Source
from recommenders.tags.training import train
from recommenders.tags.validation import calibration_error
from recommenders.text.keys import key


def by_tag(model, book, **options):
    return {found.tag: found for found in model.suggest([book], limit=50, clean=False, **options)[0]}


@pytest.fixture
def unseen(make_book):
    return make_book(1000, search_terms={}).undecided()


def test_scores_are_probabilities(model, make_book):
    found = [by_tag(model, make_book(number, search_terms={}).undecided()) for number in range(1000, 1040, 4)]
    # Every such book is nautical, and each is either a gift or for school.
    for tags in (["nautical"], ["gift", "school"]):
        assert np.mean([sum(of_book[tag].score for tag in tags) for of_book in found]) == pytest.approx(1, abs=0.1)


def test_five_hundred_real_books_give_accurate_and_calibrated_scores(shared_data):
    books = read_books(shared_data / "books" / "goodreads" / "train.csv.gz")
    held_out = books[5::20]
    lists = suggest(train(books[::16]), [book.undecided() for book in held_out])
    answers = [set(map(key, book.tags)) for book in held_out]
    assert ndcg(lists, answers) > 0.74
    assert calibration_error(*zip(*marked(lists, answers), strict=True)) < 0.03


def test_a_decision_moves_the_other_suggestions_at_once(model, unseen):
    assert 0.2 < by_tag(model, unseen)["gift"].score < 0.8
    accepted = by_tag(model, replace(unseen, tags=("illustrated",)))
    assert accepted["gift"].score > 0.8 > 0.2 > accepted["school"].score
    assert (ReasonKind.WITH_TAGS, ("illustrated",)) in [(why.kind, why.words) for why in accepted["gift"].reasons]
    rejected = by_tag(model, replace(unseen, rejected_tags=("illustrated",)))
    assert rejected["school"].score > 0.8 > 0.2 > rejected["gift"].score


def test_tags_accepted_in_bulk_teach_nothing(model, catalogue, unseen):
    in_bulk = replace(unseen, tags=("illustrated",), unreviewed_tags=("illustrated",))
    assert by_tag(model, in_bulk)["gift"].score == by_tag(model, unseen)["gift"].score
    flooded = [replace(book, tags=(*book.tags, "flood"), unreviewed_tags=("flood",)) for book in catalogue[:30]]
    assert by_tag(train(flooded), unseen) == by_tag(train(catalogue[:30]), unseen)


def test_retraining_learns_from_rejections(catalogue, unseen):
    untagged = [replace(book.undecided(), search_terms={}) for book in catalogue[40:80:4]]
    refused = [replace(book, rejected_tags=("ocean",)) for book in untagged]
    before, after = (by_tag(train(catalogue[:40] + more), unseen) for more in (untagged, refused))
    assert after["ocean"].score < before["ocean"].score - 0.15
    assert after["nautical"].score > 0.8


def test_the_slider_moves_between_the_vocabularies(model, unseen):
    editors, both, readers = (by_tag(model, unseen, readers=share) for share in (0, 0.5, 1))
    assert "sea stuff" not in editors
    assert both["nautical"].score == editors["nautical"].score
    assert (both["nautical"].source, both["sea stuff"].source) == (Source.EDITORS, Source.READERS)
    assert next(iter(readers)) == "sea stuff"
    assert "nautical" not in readers


def test_a_books_own_search_terms_count_by_their_searches(model, unseen):
    found = by_tag(model, replace(unseen, search_terms={"pirate yarns": 120, "Boat book": 2}))
    assert found["pirate yarns"].score > 2 * found["Boat book"].score
    assert found["pirate yarns"].reasons == (Reason(ReasonKind.SEARCHED, 120),)


def test_review_keywords_are_learnt(catalogue, unseen):
    def reviewed(book):
        return replace(book, search_terms={}, review_keywords=("salty" if "SEA" in book.categories else "dry",))

    found = by_tag(train(map(reviewed, catalogue[:60])), unseen, readers=1)
    assert found["salty"].score > 0.7 > 0.2 > found["dry"].score


def test_languages_stay_apart(catalogue, make_book, tags_for):
    german = [make_book(number, language="ger", tags=("Seefahrt",), search_terms={}) for number in range(400, 420, 4)]
    model = train(catalogue[:40] + german)
    book = make_book(1000, search_terms={}).undecided()
    assert "Seefahrt" not in tags_for(model, book, limit=100, clean=False)
    for asked in (
        replace(book, language="de-AT"),
        replace(book, language="", description="Ein Wal und das Schiff, auf dem er ist"),
    ):
        assert [tag for tag, found in by_tag(model, asked).items() if not found.is_new] == ["Seefahrt"]
    assert all(found.is_new for found in by_tag(model, replace(book, language="fr")).values())


def test_a_few_foreign_books_tagged_in_the_main_language_share_its_tags(catalogue, make_book, tags_for):
    model = train([*catalogue[:40], make_book(401, language="fr")])
    assert "nautical" in tags_for(model, make_book(1000, language="fr").undecided())


def test_a_german_compound_finds_its_parts():
    topics = ["Garten", "Musik", "Wald", "Reise"] * 3
    books = [
        Book(str(n), topic, description=f"Pflege und {topic}", language="de", tags=(topic,))
        for n, topic in enumerate(topics)
    ]
    found = by_tag(train(books), Book("new", "Gartenpflege", language="de"))
    assert found["Garten"].score > 2 * found["Musik"].score
    assert ("Gartenpflege",) in [reason.words for reason in found["Garten"].reasons]


def test_with_no_model_key_phrases_are_offered_as_new(tags_for):
    blurb = "Captain Ahab hunts a white whale. The white whale took his leg, and this book tells of his revenge."
    model = train([])
    found = model.suggest([Book("new", "Moby Dick", description=blurb)], limit=4)[0]
    assert {"white whale", "Moby Dick"} <= {suggestion.tag for suggestion in found}
    assert all(suggestion.is_new and suggestion.score < 0.5 for suggestion in found)
    [reason] = next(suggestion for suggestion in found if suggestion.tag == "white whale").reasons
    assert [blurb[start:end] for start, end in reason.spans] == ["white whale", "white whale"]
    assert tags_for(model, Book("new", "An Introduction to Bee Keeping"))[0] == "Bee Keeping"


def test_a_title_alone_is_enough(model, tags_for):
    assert {"cookery", "recipes"} <= set(tags_for(model, Book("new", "Garlic Sauce"), limit=4))


def test_reasons_follow_what_predicts_the_tag(make_book):
    # Here tags go by author, whatever the book is about.
    def by_author(number):
        return make_book(
            number, authors=(f"Author Number{number % 25}",), tags=(f"mark{number % 25}",), search_terms={}
        )

    model = train(map(by_author, range(125)))
    assert (
        Reason(ReasonKind.AUTHOR, 5, 5, "Author Number0") in by_tag(model, by_author(1000).undecided())["mark0"].reasons
    )
    assert Reason(ReasonKind.AUTHOR, 4, 4, "Author Number0") in by_tag(model, by_author(0).undecided())["mark0"].reasons
    assert ReasonKind.CATEGORY not in [why.kind for why in by_tag(model, by_author(1000).undecided())["mark0"].reasons]


def test_the_second_look_keeps_the_answers(catalogue, unseen, monkeypatch, tags_for):
    monkeypatch.setattr(learning, "_LEAST_SECOND_LESSONS", 50)
    monkeypatch.setattr(learning, "_FIRST_LESSONS", 40)
    model = train(catalogue[:80])
    assert model.ranker.second.weights
    assert set(tags_for(model, unseen, limit=3, readers=0)) == {"nautical", "ocean", "adventure"}
    assert len(model.suggest([Book("blank"), Book("new", "Whale", language="fr")])) == 2


def test_a_key_phrase_that_editors_keep_rejecting_is_not_offered_again(tags_for):
    books = [
        Book(str(number), description="Widely acclaimed. Bees.", rejected_tags=("Widely acclaimed",))
        for number in range(3)
    ]
    new = Book("new", description="Widely acclaimed. Wasps.")
    assert "Widely acclaimed" in tags_for(train([]), new, clean=False)
    assert "Widely acclaimed" not in tags_for(train(books), new, clean=False)


def test_key_phrases_are_spelt_as_in_the_text(tags_for):
    book = Book("new", description="A tale of time travel, of stop-motion and of New York.")
    assert {"time travel", "stop-motion", "New York"} <= set(tags_for(train([]), book, clean=False))
