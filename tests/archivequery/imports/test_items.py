import io

import pytest

from archivequery.imports import Kind
from archivequery.imports.columns import COLUMNS
from archivequery.models import Archive
from archivequery.search import browse, count_results, search_items
from workbench.errors import UserError
from workbench.imports.verbs import withdraw
from workbench.tables import write_template


def metadata(archive):
    return {item.identifier: item.metadata for item in archive.items}


def test_further_columns_are_kept_and_addresses_are_checked(archive, load):
    source = load("items", "ID,Title,Publisher,url,image\n007,凱風快晴,西村屋,https://a.example/7,javascript:alert(1)")
    item = archive.items.get()
    assert metadata(archive) == {"007": {"title": "凱風快晴", "publisher": "西村屋"}}
    assert (item.page_url, item.image_url, source.counts["warning"]) == ("https://a.example/7", "", 1)
    assert archive.statistics("items")["fields"] == ["title", "publisher"]


def test_japanese_excels_csv(archive, load):
    load("", "作品番号,画題,絵師\r\nA1,東海道五十三次之内 日本橋 朝之景,歌川広重\r\n".encode("cp932"))
    assert metadata(archive) == {"A1": {"title": "東海道五十三次之内 日本橋 朝之景", "artist": "歌川広重"}}


def test_absent_columns_and_blank_cells_change_nothing(archive, load):
    load("items", "id,title,artist\n1,One,Hokusai\n2,Two,Eisen\n")
    source = load("items", "id,title,genre\n1,,Views\n2,Two,\n3,Three,\n,Lost,\n")
    assert metadata(archive)["1"] == {"title": "One", "artist": "Hokusai", "genre": "Views"}
    assert source.counts == {"added": 1, "changed": 1, "unchanged": 1, "skipped": 1}


@pytest.mark.parametrize("withdrawn", range(3))
def test_withdrawing_any_import_leaves_what_the_others_give(archive, load, run_jobs, withdrawn):
    files = ["id,title,date\n1,Old,1830\n2,Two,\n", "id,title\n1,New\n3,Three\n", "id,date,deleted\n1,1831,\n2,,yes\n"]
    without = Archive.objects.create(slug="without", name="Without")
    sources = [load("items", content) for content in files]
    for content in files[:withdrawn] + files[withdrawn + 1 :]:
        load("items", content, into=without)
    withdraw(sources[withdrawn], None)
    run_jobs("default")
    assert metadata(archive) == metadata(without)


@pytest.mark.parametrize(("content", "reason"), [("title,date\nOne,1830\n", "Id"), ("id,title\n,One\n", "usable id")])
def test_a_file_without_ids_is_refused(load, content, reason):
    with pytest.raises(UserError, match=reason):
        load("items", content)


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", [Kind.ITEMS, Kind.COUNTS, Kind.TERMS])
def test_each_template_is_recognised_and_imports(load, kind, file_type):
    write_template(template := io.BytesIO(), file_type, COLUMNS[kind])
    source = load("", template.getvalue())
    assert (source.kind, source.counts) == (kind, {"added": 1})


def test_search_finds_words_inside_japanese_text_whatever_their_form(archive, load):
    rows = "a,猫,國芳,https://x.example/fuji\nb,三美人 カブキ,歌麿,\nc,Tōkaidō 100%,廣重,\n"
    load("items", "id,title,artist,source\n" + rows)
    counts = {
        "猫": 1,
        "美人": 1,
        "国芳 猫": 1,
        "かぶき": 1,
        "ＴＯＫＡＩＤＯ": 1,
        "%": 1,
        "猫 歌麿": 0,
        "fuji": 0,
        " ": 0,
    }
    assert count_results(archive, counts) == counts
    assert [item.identifier for item in browse(archive, "b")[:5]] == ["b"]
    assert len(browse(archive, "")) == 3


def test_search_follows_each_import(archive, load):
    load("items", "id,title\n1,猫\n")
    assert len(search_items(archive, "猫")) == 1
    load("items", "id,title\n1,犬\n2,黒猫\n")
    assert [item.identifier for item in search_items(archive, "猫")[:5]] == ["2"]
