import random

import pytest

from recommenders.queries.settings import QuerySettings
from recommenders.queries.simulation import simulate_clicks
from recommenders.queries.snapshot import Item, Snapshot, Term
from recommenders.queries.training import train

STATIONS = ["日本橋", "品川", "川崎", "箱根", "三島", "蒲原", "御油（ごゆ）", "庄野"]
PRINTS = [
    *((station, "東海道五十三次", "歌川廣重") for station in STATIONS),
    *(
        (view, "名所江戸百景", "歌川廣重")
        for view in ["亀戸梅屋舗", "深川洲崎", "王子装束", "浅草金龍山", "日本橋雪晴"]
    ),
    *((title, "", "喜多川歌麿") for title in ["寛政三美人", "当時三美人", "高名三美人", "縁先美人", "難波屋おきた"]),
    *((f"程義経恋源 {scene}", "", "歌川国芳") for scene in ["五条橋", "安宅関", "吉野山"]),
    ("義経千本桜", "", "歌川国芳"),
    ("The Great Wave off Kanagawa", "Thirty-six Views of Mount Fuji", "Hokusai"),
    ("Fine Wind, Clear Morning", "Thirty-six Views of Mount Fuji", "Hokusai"),
]
TERMS = [Term("三美人", "さんびじん"), Term("東海道五十三次", "とうかいどうごじゅうさんつぎ"), Term("箱根", "はこね")]
#: Each query reached every print that has it, as did a few that are in no print.
TYPED = [
    "美人",
    "三美人",
    "東海道",
    "東海道五十三次",
    "廣重",
    "箱根",
    "三島",
    "義経",
    "程義経",
    "義経恋",
    "程義経恋源",
    "国芳",
    "五条橋",
    "Fuji",
]
STRAY = [("山田太郎の家", "16", 3), ("三島 箱根", "3", 2), ("歌川 箱根", "3", 1), ("箱根", "no record", 1)]


@pytest.fixture(scope="session")
def prints():
    items = [Item(str(n), dict(zip(("title", "series", "artist"), row, strict=True))) for n, row in enumerate(PRINTS)]
    clicks = [(query, item.id, 2) for query in TYPED for item in items if query in " ".join(item.fields.values())]
    return Snapshot(items, clicks + STRAY, TERMS)


@pytest.fixture(scope="session")
def model(prints):
    return train(prints)


@pytest.fixture(scope="session")
def topics():
    """A simulated archive, large enough to learn the fusion, in which a title's words all belong to one topic."""
    chance = random.Random(0)
    titles = {str(n): " ".join(f"t{n % 70}w{word}" for word in chance.sample(range(12), 4)) for n in range(1500)}
    clicked = {item_id: title for item_id, title in titles.items() if int(item_id) < 1250}
    clicks = [(query, item_id, count) for (query, item_id), count in simulate_clicks(clicked).items()]
    return Snapshot([Item(item_id, {"title": title}) for item_id, title in titles.items()], clicks)


@pytest.fixture(scope="session")
def learned(topics):
    return train(topics, QuerySettings(hidden_units=64, epochs=4))
