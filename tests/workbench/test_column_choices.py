from django.http import QueryDict
from django.template.loader import render_to_string

from tests.support.files import saved
from workbench.imports.columns import column_choices, corrected_mapping
from workbench.tables import Column, open_table

COLUMNS = [Column("id", "Id"), Column("title", "Title")]


def test_each_column_is_shown_as_text_with_its_guess(tmp_path):
    with open_table(saved(tmp_path, "title,<b>\nTides,x\nDunes,y\n"), COLUMNS) as table:
        page = render_to_string("workbench/imports/columns.html", {"columns": column_choices(table)})
    assert "Tides · Dunes" in page
    assert page.count(" selected") == 1
    assert "<b>" not in page


def test_the_column_just_chosen_takes_over_from_the_guess():
    form = QueryDict("header=Name&was=&column=title&header=Titel&was=title&column=title")
    assert corrected_mapping(form, COLUMNS) == {"id": "", "title": "Name"}
    assert corrected_mapping(QueryDict(), COLUMNS) is None
