import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommenders.text.variants import signatures, variant_groups

ENGLISH = """vampire|Vampires, mystery|mysteries, zombie|zombies, witch|witches, hero|heroes, werewolf|werewolves,
    sci-fi|Sci Fi|scifi, humour|humor, theatre|theater, organisation|organizations, children's books|childrens book,
    algebraic geometry|Geometry; Algebraic, fantasy and sci fi|sci fi & fantasy, café|cafe, history of art|art history,
    archaeology|archeology, harry potter|harrypotter, virus|viruses, house|houses"""
GERMAN = "Roman|Romane, Frau|Frauen, Kinderbuch|Kinderbücher, München|Muenchen, Fotografie|Photographie, Krimi|Krimis"
DIFFERENT = """university|universe, C|C++|C#, news|new, physics|physical, microeconomics|macroeconomics, web 2.0|web 20,
    World War 1|World War 2, poet|pet, blues|blue, 1920s|1920, バス|パス|ハス, roman|romance, class|classes of 99"""


def cases(text, language=""):
    return [(group.strip().split("|"), language) for group in text.split(",")]


@pytest.mark.parametrize(("tags", "language"), cases(ENGLISH) + cases(GERMAN, "de"))
def test_variants_form_one_group(tags, language):
    assert variant_groups((tag, language) for tag in ["other", *tags]) == [tags]


@pytest.mark.parametrize(("tags", "language"), cases(DIFFERENT) + cases("Garten|Gärtner, Kunst|Künstler", "de"))
def test_different_tags_stay_apart(tags, language):
    assert variant_groups((tag, language) for tag in tags) == []


@given(st.lists(st.text("abcdeos", min_size=1, max_size=8), min_size=1, max_size=4))
def test_case_and_word_order_never_matter(words):
    assert signatures(" ".join(words)) & signatures(", ".join(reversed(words)).upper())
