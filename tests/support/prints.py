"""A small archive for the curator's desk."""

from urllib.parse import quote

ITEMS = """id,title,series,artist
1,三美人,当世美人合,歌麿
2,高名三美人,当世美人合,歌麿
3,見返り美人,,師宣
4,美人東海道 箱根,,英泉
5,美人東海道 三島,,英泉
6,箱根 湖水図,東海道五十三次,広重
7,三島 朝霧,東海道五十三次,広重
8,蒲原 夜之雪,東海道五十三次,広重
9,凱風快晴,富嶽三十六景,北斎
10,神奈川沖浪裏,富嶽三十六景,北斎
11,程義経恋源一代鏡 牛若,,国芳
12,程義経恋源一代鏡 弁慶,,国芳
13,義経記 静,,国芳
14,<b>雪</b> & 月,,国貞
"""
#: Each of its words is in the catalogue, so it finds items, but only a visitor has put them together.
VISITORS_WORDS = "歌麿 高名"
PRIVATE = "山田花子 090-1234-5678"
CLICKS = {
    "美人": {1: 30, 2: 20, 3: 20, 4: 10, 5: 10},
    "東海道": {4: 5, 6: 20, 7: 15, 8: 20},
    "義経": {11: 10, 12: 10, 13: 10},
    "広重": {6: 5, 7: 5, 8: 5},
    "三美人": {1: 4, 2: 4},
    "見返り美人": {3: 100},
    "東海道五十三次": {6: 2, 7: 2, 8: 2},
    "程義経": {11: 2, 12: 1},
    "義経恋": {11: 1, 12: 1},
    "程義経恋源": {11: 1, 12: 2},
    VISITORS_WORDS: {2: 9},
    PRIVATE: {1: 2, 2: 2},
    "zzz": {99: 3},
}
COUNTS = "query,item_id,count\n" + "".join(
    f"{query},{item},{count}\n" for query, items in CLICKS.items() for item, count in items.items()
)
TRAFFIC = {query: sum(items.values()) for query, items in CLICKS.items()}


def log_of(searches):
    """An Apache log in which each (query, item id or None) is the visit of another person, up to 250."""
    agent = '"Mozilla/5.0 (X11; Linux x86_64; rv:120.0) Gecko/20100101 Firefox/120.0"'
    lines = []
    for number, (query, item) in enumerate(searches, 1):
        start, search = f"192.0.2.{number} - - [02/Jan/2024:10:00:00 +0000]", f"/search?keyword={quote(query)}"
        lines.append(f'{start} "GET {search} HTTP/1.1" 200 512 "-" {agent}\n')
        if item:
            lines.append(f'{start} "GET /item?id={item} HTTP/1.1" 200 512 "https://archive.example{search}" {agent}\n')
    return "".join(lines)
