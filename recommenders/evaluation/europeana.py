"""The archive paper's Europeana experiment (sections 5.2 and 6.3): simulated clicks on any archive's titles."""

import random
from collections import Counter
from dataclasses import replace

from recommenders.evaluation.reconstruction import Reconstruction
from recommenders.evaluation.splits import ClickSplit
from recommenders.queries.settings import QuerySettings
from recommenders.queries.simulation import simulate_clicks
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.text.languages import guess_language, language_code
from recommenders.text.stopwords import STOP_WORDS
from recommenders.text.tokenizer import Tokenizer
from recommenders.training import Progress, silent

#: As many records as the paper had.
MOST_ITEMS = 4089
#: A word in more than this share of the titles is taken to say nothing about an item.
UBIQUITOUS = 0.5


def evaluate_simulation(snapshot: Snapshot, settings: QuerySettings, progress: Progress = silent) -> dict[str, object]:
    """Figure 7: a `reconstruction.History`, with the numbers of items and clicks. Raises `TrainingError`."""
    progress(0, "Simulating clicks")
    simulated = simulated_archive(snapshot, settings.seed)
    split = ClickSplit.of(simulated, settings.seed)
    _, history = Reconstruction(split, replace(settings, conditional_fields=("title",))).run(progress)
    return {**history, "items": len(simulated.items), "clicks": sum(count for _, _, count in simulated.clicks)}


def simulated_archive(snapshot: Snapshot, seed: int) -> Snapshot:
    """Items of the commonest language with their titles alone, each reached by some of its title's words."""
    titled = sorted((item for item in snapshot.items if item.fields.get("title")), key=lambda item: item.id)
    languages = [language_code(item.fields.get("language", "")) for item in titled]
    language = max(Counter(languages).items(), key=lambda counted: counted[1], default=("", 0))[0]
    kept = [item for item, its in zip(titled, languages, strict=True) if its == language]
    sample = random.Random(seed).sample(kept, min(MOST_ITEMS, len(kept)))
    # As in the paper's archive, where the two share a field, the series counts as part of the title.
    titles = {item.id: f"{item.fields.get('series', '')} {item.fields['title']}".strip() for item in sample}

    terms = [term.text for term in snapshot.terms]
    tokenizer = Tokenizer(terms)
    uses = Counter(word for title in titles.values() for word in set(tokenizer.words(title)))
    language = language or guess_language(" ".join(sorted(uses, key=lambda word: (-uses[word], word))))
    ignored = [*STOP_WORDS.get(language, ()), *(word for word in uses if uses[word] > UBIQUITOUS * len(titles))]
    clicks = simulate_clicks(titles, terms, seed, ignored)
    items = [Item(item, {"title": title}) for item, title in titles.items()]
    return Snapshot(items, [(word, item, count) for (word, item), count in clicks.items()], snapshot.terms)
