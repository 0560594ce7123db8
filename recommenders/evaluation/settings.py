"""The experiments' sizes and limits. Importing this is cheap, so forms and commands can."""

from enum import StrEnum

#: The share that is held out for testing.
TEST_SHARE = 0.2
#: Lists are scored down to this rank.
DEPTH = 10
#: The values of k in the archive paper's section 6.1.
CUTOFFS = (1, 5, 10, 20)
#: A mean of fewer test cases says nothing.
LEAST_CASES = 10
#: So many tagged books, or clicked items, leave enough to test on.
LEAST_TO_SPLIT = 50
#: A tag is rare if at most this many training books have it.
RARE = 5


class Truth(StrEnum):
    """What the tag recommenders must predict."""

    REVIEW_KEYWORDS = "review_keywords"
    EDITOR_TAGS = "editor_tags"
