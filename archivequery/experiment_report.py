"""The query experiments' results in words, charts and tables.

It reads the results of `recommenders.evaluation` as JSON keeps them, in which named tuples have become lists.
"""

from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from archivequery.learner import DEFAULT_METHOD
from archivequery.learner import methods as method_labels
from recommenders.evaluation.settings import CUTOFFS
from workbench.charts import Bar, BarChart, LineChart
from workbench.experiments.report import Cell, Exhibit, Report, Section, Table, decimals
from workbench.models import Experiment, ExperimentPart

Result = dict[str, Any]

MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
#: The cells of the held-out table: (measure, k).
HELD_OUT_CELLS = [("precision", 1), ("precision", 5), ("recall", 10), ("recall", 20)]


class Task(StrEnum):
    BASELINES = "baselines"
    ABLATION = "ablation"
    SIMULATION = "simulation"


def model_name(training: dict[str, Any]) -> str:
    kind, fields = "CRBM" if training["conventional"] else "M-CRBM", training["conditional_fields"]
    return f"{kind} ({'+'.join(fields)})" if fields else "RBM"


def query_report(parts: list[ExperimentPart]) -> Report:
    of_task = {task: [part for part in parts if part.arguments["task"] == task] for task in Task}
    machines = {model_name(part.arguments["training"]): part.result for part in of_task[Task.ABLATION]}
    baselines = next((part.result for part in of_task[Task.BASELINES]), None)
    methods = {method_labels().get(name, name): result for name, result in _methods(baselines).items()}
    ranked = methods | machines

    sections = []
    if scored := {name: result["held_out"] for name, result in ranked.items() if result["held_out"]}:
        sections.append(_held_out(scored, baselines))
    if machines:
        sections.append(_reconstruction(machines))
    if ranked:
        sections.append(_examples(ranked, baselines))
    sections += [_simulation(part.result) for part in of_task[Task.SIMULATION]]

    findings = _baseline_findings(baselines) if scored else []
    if ranked and not scored:
        findings.append(_("Too few test items were reached by two queries to score anything on held-out clicks."))
    fields_finding, advice = _best_fields(of_task[Task.ABLATION]) if scored else ([], {})
    return Report(findings + fields_finding + _caveats(parts[0].experiment), sections, advice)


def _caveats(experiment: Experiment) -> list[str]:
    planned = list(experiment.parts.values_list("arguments", flat=True))
    if all(arguments["task"] == Task.SIMULATION for arguments in planned):
        return [_("The archive has too few clicks to test on, so only the simulation was run.")]
    if any(arguments.get("has_simulated_log") for arguments in planned):
        return [_("The archive has a simulated log, so these figures say little about real visitors.")]
    return []


def _methods(baselines: Result | None) -> dict[str, Result]:
    # Some databases reorder an object's keys, so the order comes from the menu.
    found = baselines["algorithms"] if baselines else {}
    return {name: found[name] for name in [*method_labels(), *sorted(found)] if name in found}


def _baseline_findings(baselines: Result | None) -> list[str]:
    if not baselines:
        return []
    scores = {name: result["held_out"]["ndcg"][0] for name, result in _methods(baselines).items()}
    best = max(scores, key=scores.__getitem__)
    finding = _(
        "On held-out clicks the fusion that serves scores %(fusion).3f nDCG@10, the M-CRBM alone %(mcrbm).3f, "
        "shared clicks %(shared_clicks).3f and popularity %(popularity).3f."
    )
    *_rest, high = baselines["algorithms"][DEFAULT_METHOD]["held_out"]["ndcg"]
    beaten = _("Another method is clearly better here: %(name)s, with %(score).3f.")
    beaten %= {"name": method_labels().get(best, best), "score": scores[best]}
    return [finding % scores, *([beaten] if scores[best] > high else [])]


def _best_fields(ablation: list[ExperimentPart]) -> tuple[list[str], dict[str, Any]]:
    """Other fields are advised only if they score above the interval of the present ones."""
    present = next((part for part in ablation if part.arguments["is_present"]), None)
    if present is None:
        return [], {}
    best = max(ablation, key=lambda part: part.result["held_out"]["ndcg"][0])
    (score, *_interval), (now, _low, high) = (part.result["held_out"]["ndcg"] for part in (best, present))
    figures = {"best": best.title, "score": score, "present": present.title, "now": now}
    if score <= high:
        return [_("No combination of fields is clearly better than the present one, %(present)s.") % figures], {}
    finding = _("%(best)s scores %(score).3f, clearly more than the present fields: %(present)s scores %(now).3f.")
    return [finding % figures], {"conditional_fields": best.arguments["training"]["conditional_fields"]}


def _at(cutoffs: Result, measure: str, k: int) -> float:
    return cutoffs[measure][CUTOFFS.index(k)]


def _held_out(scored: dict[str, Result], baselines: Result | None) -> Section:
    scored = dict(sorted(scored.items(), key=lambda named: -named[1]["ndcg"][0]))
    bars = [Bar(name, result["ndcg"][0], result["ndcg"][1:]) for name, result in scored.items()]
    table = Table(
        _("Every model on held-out clicks"),
        [_("Model"), "nDCG@10", *(f"{MEASURES[measure]}@{k}" for measure, k in HELD_OUT_CELLS)],
        [
            [name, result["ndcg"][0], *(_at(result["cutoffs"], *cell) for cell in HELD_OUT_CELLS)]
            for name, result in scored.items()
        ],
    )
    method = _(
        "The clicked items are split 80 to 20. A model gets one typed query, and must name the other queries that "
        "reached the same test items. Choose models by these figures. Lines are 95% bootstrap intervals."
    )
    if baselines:
        sizes = _(
            "There are %(training_items)d training items, %(test_items)d test items and %(typed_queries)d queries."
        )
        method += f" {sizes % baselines}"
    chart = BarChart(_("Accuracy on held-out clicks"), "nDCG@10", bars, write=decimals)
    return Section(_("Held-out clicks"), method, {"held-out-accuracy": chart, "held-out": table})


def _reconstruction(machines: dict[str, Result]) -> Section:
    best = max(machines, key=lambda name: _at(machines[name]["epochs"][-1]["cutoffs"], "f1", 1))
    errors = {"MSE": [(number, epoch["mse"]) for number, epoch in enumerate(machines[best]["epochs"], 1)]}
    exhibits: dict[str, Exhibit] = {
        "figure-5": LineChart(_("MSE by epoch, on training items"), "MSE", _("Epoch"), errors, write="{:.2e}".format),
        **_by_epoch("figure-6", machines[best]),
        "table-1": _final_scores(machines),
    }
    method = _(
        "The paper’s protocol: a model gets all of a test item’s queries, and must give them back. Echoing the input "
        "is therefore the best possible. The curves (figures 5 and 6) are those of %s, the best model of table 1."
    )
    return Section(_("Reconstruction"), method % best, exhibits)


def _by_epoch(figure: str, history: Result) -> dict[str, LineChart]:
    titles = {"precision": _("Precision by epoch"), "recall": _("Recall by epoch"), "f1": _("F1 by epoch")}
    charts = {}
    for measure, letter in MEASURES.items():
        series = {
            f"{letter}@{k}": [(n, _at(epoch["cutoffs"], measure, k)) for n, epoch in enumerate(history["epochs"], 1)]
            for k in CUTOFFS
        }
        charts[f"{figure}-{measure}"] = LineChart(titles[measure], f"{letter}@k", _("Epoch"), series, write=decimals)
    return charts


def _final_scores(machines: dict[str, Result]) -> Table:
    cells = [(measure, k) for k in CUTOFFS for measure in MEASURES]
    rows = {name: (history["epochs"][-1]["cutoffs"], history["weights"]) for name, history in machines.items()}
    rows[_("Echo the input")] = next(iter(machines.values()))["echo"], None
    return Table(
        _("After the last epoch"),
        [_("Model"), *(f"{MEASURES[measure]}@{k}" for measure, k in cells), _("Weights")],
        [[name, *(_at(cutoffs, *cell) for cell in cells), weights] for name, (cutoffs, weights) in rows.items()],
    )


def _examples(ranked: dict[str, Result], baselines: Result | None) -> Section:
    lists = {_("As curators see it"): baselines["shown"]} if baselines else {}
    lists |= {name: result["examples"] for name, result in ranked.items()}

    def row(name: str, judged: list[tuple[str, bool]]) -> list[Cell]:
        marked = ", ".join(f"{query}\N{NO-BREAK SPACE}✓" if relevant else query for query, relevant in judged)
        return [name, sum(relevant for _query, relevant in judged), marked]

    tables = {
        f"table-2-{number}": Table(
            _("Top ten for “%s”") % query,
            [_("Model"), _("Relevant"), _("Suggestions")],
            [row(name, examples[query]) for name, examples in lists.items() if query in examples],
        )
        for number, query in enumerate(sorted({query for examples in lists.values() for query in examples}), 1)
    }
    method = _(
        "The paper’s table 2. A suggestion is relevant (✓) if it occurs with the query in the metadata of one item. "
        "Unlike the paper, these lists never include the query itself."
    )
    return Section(_("Side by side"), method, tables)


def _simulation(history: Result) -> Section:
    method = _(
        "The paper’s Europeana experiment (figure 7), by its reconstruction protocol. The clicks are simulated: "
        "%(clicks)d on %(items)d items, each by a word of the title, which is also the only conditional layer."
    )
    exhibits: dict[str, Exhibit] = dict(_by_epoch("figure-7", history))
    exhibits["simulated"] = _final_scores({"M-CRBM (title)": history})
    return Section(_("Simulated clicks"), method % history, exhibits)
