"""What the rules make of a log's first lines, redrawn as the curator corrects them."""

from contextlib import closing
from pathlib import Path
from typing import Any

import polars as pl
from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from archivequery.logs.formats import parse_lines
from archivequery.logs.guessing import guess_item_url, guess_search_param
from archivequery.logs.reader import LogReader, read_blocks, unreadable_log
from archivequery.logs.rules import ENCODINGS, MAX_RULE_LENGTH, LogRules
from archivequery.models import Archive
from workbench.errors import UserError
from workbench.files import open_files
from workbench.models import Import

PREVIEW_BYTES = 500_000
CLICKS_SHOWN = 6
MAX_IDS_LOOKED_UP = 10_000


class LogRulesForm(forms.Form):
    search_params = forms.CharField(
        label=_("Keyword parameter"),
        help_text=_("For /search?keyword=fuji it is keyword. Separate several with spaces."),
        max_length=MAX_RULE_LENGTH,
        required=False,
    )
    item_urls = forms.CharField(
        label=_("Item addresses"),
        help_text=_("One a line, with {id} for the id and * for anything: /item?id={id} or /db/*/{id}/"),
        widget=forms.Textarea(attrs={"rows": 2}),
        max_length=MAX_RULE_LENGTH,
        required=False,
    )
    encoding = forms.ChoiceField(
        label=_("Query encoding"),
        help_text=_("Queries in UTF-8 are read as well, whatever you choose."),
        choices=[(name, name.upper().replace("SHIFT", "Shift")) for name in ENCODINGS],
        required=False,
    )
    log_format = forms.CharField(
        label=_("Custom log format"),
        help_text=_("Apache's LogFormat or nginx's log_format. Leave it blank for the usual ones and JSON lines."),
        widget=forms.Textarea(attrs={"rows": 2}),
        max_length=MAX_RULE_LENGTH,
        required=False,
    )

    def rules(self) -> dict[str, Any]:
        self.is_valid()
        values = dict.fromkeys(self.fields, "") | self.cleaned_data
        names = values["search_params"].replace(",", " ").split()
        return values | {"search_params": names, "item_urls": values["item_urls"].split()}


def preview_log(archive: Archive, source: Import, path: Path, data: QueryDict | None) -> tuple[dict[str, Any], str]:
    """The template's context, and what stands in the way of the import."""
    with closing(open_files(path)) as streams:
        blocks = [block for block in [next(read_blocks(next(streams), PREVIEW_BYTES), None)] if block is not None]
    if data is not None and "search_params" in data:
        chosen = LogRulesForm(data).rules()
    else:
        chosen = source.options.get("rules") or archive.log_rules
    rules = LogRules.from_dict(chosen | {"search_url": archive.search_url})
    context: dict[str, Any] = {}
    try:
        if blocks and not (rules.search_params or rules.item_urls):
            rules = _guessed(archive, rules, blocks[0])
            context["is_guess"] = True
        context |= _result(archive, rules, blocks)
        problem = ""
    except UserError as error:
        problem = str(error)
    source.options = {"rules": rules.to_dict()}
    typed = {"search_params": " ".join(rules.search_params), "item_urls": "\n".join(rules.item_urls)}
    form = LogRulesForm(initial=rules.to_dict() | typed)
    # The page is redrawn while the curator types, so its fields stay as they are unless we have filled them in.
    for name in ["log_format"] if "is_guess" in context else ["log_format", *typed]:
        form.fields[name].widget.attrs["hx-preserve"] = "true"
    return context | {"rules_form": form}, problem


def _guessed(archive: Archive, rules: LogRules, lines: pl.DataFrame) -> LogRules:
    def known(candidates: set[str]) -> list[str]:
        items = archive.items.filter(identifier__in=sorted(candidates)[:MAX_IDS_LOOKED_UP])
        return list(items.values_list("identifier", flat=True))

    requests = parse_lines(lines, rules.log_format)
    if requests.is_empty():
        raise UserError(unreadable_log(rules))
    urls = requests["url"].drop_nulls().to_list()
    parameter = archive.search_param or guess_search_param(urls)
    guesses = {"search_params": parameter.split(), "item_urls": guess_item_url(urls, parameter, known).split()}
    return LogRules.from_dict(vars(rules) | guesses)


def _result(archive: Archive, rules: LogRules, blocks: list[pl.DataFrame]) -> dict[str, Any]:
    reader = LogReader(rules, b"")
    pairs = [
        (query, item)
        for events in reader.events(blocks)
        for query, item in events.drop_nulls("item").sort("time").select("query", "item").iter_rows()
    ]
    logged = {item for _query, item in pairs}
    titles = dict(archive.items.filter(identifier__in=logged).values_list("identifier", "title"))
    return {
        "funnel": reader.funnel,
        "advice": reader.funnel.advice(rules),
        "clicks": [(query, item, titles.get(item)) for query, item in list(dict.fromkeys(pairs))[:CLICKS_SHOWN]],
        "matches": {"logged": len(logged), "matched": len(titles)},
    }
