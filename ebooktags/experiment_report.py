"""The tag experiment's results in words, charts and tables.

It reads `recommenders.evaluation.tags.TagResults` as JSON keeps it, in which named tuples have become lists.
"""

from typing import Any

from django.utils.translation import gettext as _

from recommenders.evaluation.settings import RARE, Truth
from workbench.charts import Bar, BarChart, Box, BoxChart, LineChart
from workbench.experiments.report import Exhibit, Report, Section, Table, decimals

Results = dict[str, Any]


def tag_report(results: Results) -> Report:
    # Some databases reorder an object's keys, so the order comes from the data.
    algorithms = dict(sorted(results["algorithms"].items(), key=lambda named: (-named[1]["ndcg"][0], named[0])))
    answering = {name: result for name, result in algorithms.items() if result["answered"]}
    sections = [
        _overview(results, algorithms, answering),
        _by_rank(answering),
        _beyond_accuracy(results, answering),
        _catalogue(results["catalogue"]),
    ]
    return Report(_findings(results), sections)


def _findings(results: Results) -> list[str]:
    algorithms, (lead, low, high) = results["algorithms"], results["lead"]
    ranker = next(result for result in algorithms.values() if result["family"] == "learned")
    figures = {"ranker": ranker["ndcg"][0], "rival": results["rival"], "lead": lead, "low": low, "high": high}
    figures["its"] = algorithms[results["rival"]]["ndcg"][0]
    if not figures["ranker"] and not figures["its"]:
        return [_("No algorithm suggested a single expected term. Only semantic similarity can tell them apart.")]
    if low > 0:
        verdict = _("The learned ranker is clearly the most accurate: keep it as the default.")
    elif high < 0:
        verdict = _("%(rival)s is clearly more accurate than the learned ranker. Editors can choose it at the desk.")
    else:
        verdict = _("These books cannot tell the learned ranker and %(rival)s apart.")
    findings = [
        verdict % figures,
        _(
            "The ranker’s nDCG@10 is %(ranker).3f, and that of %(rival)s, the paper’s best here, is %(its).3f. "
            "On the same books the difference is %(lead)+.3f (95%% interval %(low)+.3f to %(high)+.3f)."
        )
        % figures,
    ]
    if idle := sum(not result["answered"] for result in algorithms.values()):
        note = _("%d algorithms had no search terms, authors or categories to draw on, and are left out of the charts.")
        findings.append(note % idle)
    return findings


def _overview(results: Results, algorithms: Results, answering: Results) -> Section:
    if results["truth"] == Truth.REVIEW_KEYWORDS:
        protocol = _("Scored on the review keywords of %s books. No review keyword was learnt from.")
    else:
        protocol = _("Scored on the tags of %s books that were kept out of training.")
    method = _(
        "Lines are 95%% bootstrap intervals. A rare tag is on at most %(rare)d training books, and %(books)s test "
        "books have one. Answered is the share of books that got a list. Coverage is the share of the catalogue’s "
        "terms that were suggested at least once."
    ) % {"rare": RARE, "books": f"{results['books_with_rare_tags']:,}"}

    def bars(title: str, measure: str) -> BarChart:
        drawn = [Bar(name, result[measure][0], result[measure][1:]) for name, result in answering.items()]
        return BarChart(title, "nDCG@10", drawn, write=decimals)

    exhibits: dict[str, Exhibit] = {"accuracy": bars(_("Accuracy"), "ndcg")}
    if results["books_with_rare_tags"]:
        exhibits["rare-tags"] = bars(_("Accuracy on rare tags"), "rare")
    exhibits["algorithms"] = Table(
        _("Every algorithm"),
        [
            _("Name"),
            _("Algorithm"),
            "nDCG@10",
            _("Rare tags"),
            _("Answered"),
            _("Coverage"),
            _("Similarity"),
            _("Diversity"),
        ],
        [
            [
                name,
                _(result["label"]),
                result["ndcg"][0],
                result["rare"] and result["rare"][0],
                result["answered"],
                result["coverage"],
                result["similarity"] and Box(name, *result["similarity"]).mean,
                result["diversity"] and Box(name, *result["diversity"]).mean,
            ]
            for name, result in algorithms.items()
        ],
    )
    exhibits["hybrids"] = Table(
        _("What the hybrids combined"),
        [_("Name"), _("Members, chosen on a slice of the training books")],
        [[name, ", ".join(result["members"])] for name, result in algorithms.items() if result["members"]],
    )
    return Section(_("All algorithms"), protocol % f"{results['test_books']:,}" + f" {method}", exhibits)


def _by_rank(algorithms: Results) -> Section:
    def curves(title: str, *families: str) -> LineChart:
        chosen = {name: result["curve"] for name, result in algorithms.items() if result["family"] in families}
        series = {name: list(enumerate(curve, 1)) for name, curve in chosen.items()}
        return LineChart(title, "nDCG@k", _("Suggestions (k)"), series, write=decimals)

    charts = {
        "figure-1a": curves(_("By popularity"), "popularity"),
        "figure-1b": curves(_("By similarity"), "similarity"),
        "figure-1c": curves(_("Hybrids and the learned ranker"), "hybrid", "learned"),
    }
    method = _("The paper’s figure 1. A book with no suggestion scores 0.")
    return Section(_("Accuracy by length of list"), method, {name: c for name, c in charts.items() if c.series})


def _beyond_accuracy(results: Results, algorithms: Results) -> Section:
    def boxes(title: str, unit: str, measure: str) -> BoxChart:
        drawn = [Box(name, *result[measure]) for name, result in algorithms.items() if result[measure]]
        return BoxChart(title, unit, drawn, write=decimals)

    exhibits: dict[str, Exhibit] = {
        "figure-2a": boxes(_("Semantic similarity"), _("Cosine of the suggested and expected lists"), "similarity"),
        "figure-2b": boxes(_("Diversity"), _("Mean dissimilarity of a list’s pairs of tags"), "diversity"),
    }
    if results["agreement"]:
        exhibits["agreement"] = Table(
            _("Do accuracy and semantic similarity rank the algorithms alike?"),
            [_("Measure"), _("Value"), _("p-value"), _("Distinct algorithms")],
            [[_("Kendall’s tau"), *results["agreement"]]],
        )
    method = _(
        "The paper’s figure 2, over the books that got a list, by a Doc2Vec model of the training books’ descriptions, "
        "titles, tags and search terms. Dots are means."
    )
    return Section(_("Beyond accuracy"), method, exhibits)


def _catalogue(statistics: dict[str, Any]) -> Section:
    labels = {
        "books": _("Books"),
        "with_tags": _("Books with tags"),
        "with_search_terms": _("Books with search terms"),
        "with_both": _("Books with both"),
        "authors": _("Distinct authors"),
        "categories": _("Distinct categories"),
        "tags": _("Distinct tags"),
        "search_terms": _("Distinct search terms"),
        "title_word_share": _("Share of search terms with a word of the title"),
        "with_review_keywords": _("Books with review keywords"),
        "review_keywords": _("Distinct review keywords"),
        "keywords_per_book": _("Review keywords on each of those books"),
    }
    table = Table(_("Statistics"), [_("Measure"), _("Value")], [[labels[name], statistics[name]] for name in labels])
    return Section(_("The catalogue"), _("The paper’s table 1."), {"table-1": table})
