"""Training a tag model from a snapshot of the catalogue."""

from collections import Counter
from collections.abc import Iterable

from recommenders.tags.books import Book, Settings
from recommenders.tags.learned.learning import learn_ranker
from recommenders.tags.model import TagModel
from recommenders.tags.parallel import single_threaded_blas
from recommenders.tags.shelves.library import Library
from recommenders.tags.validation import validate
from recommenders.training import Progress, TrainingError, in_validation_slice, silent


def train(books: Iterable[Book], settings: Settings | None = None, progress: Progress = silent) -> TagModel:
    """Any catalogue will do. With no books at all, the model suggests key phrases and readers' own words."""
    books, settings = list(books), settings or Settings()
    for repeated, count in Counter(book.id for book in books).most_common(1):
        if count > 1:
            raise TrainingError(f"{count} books have the id {repeated}.")
    library = Library.build(books, lambda share: progress(0.3 * share, "Reading the books"))
    lessons = [book for book in books if not in_validation_slice(book.id)]
    with single_threaded_blas():
        ranker = learn_ranker(library, lessons, settings, lambda share, step: progress(0.3 + 0.6 * share, step))
    model = TagModel(settings, library, ranker)
    progress(0.9, "Scoring the validation slice")
    validate(model, books, lambda share: progress(0.9 + 0.1 * share, "Scoring the validation slice"))
    progress(1, "Trained")
    return model
