"""Robots by their agent, from two maintained lists. Each list catches robots that the other misses."""

from functools import cache
from importlib.resources import files

import polars as pl
from crawleruseragents import CRAWLER_USER_AGENTS_DATA

#: Phones and browsers that a pattern meant for robots, such as "bot", would catch.
PEOPLE = "(?i)cubot"


@cache
def _pattern() -> str:
    # The lists' own functions take a millisecond for each agent; as one automaton they take a microsecond.
    counter = [(files("counter_robots") / "data" / name).read_text() for name in ("robot.txt", "machine.txt")]
    patterns = [line for text in counter for line in text.splitlines() if line]
    return "|".join([*patterns, *(crawler["pattern"] for crawler in CRAWLER_USER_AGENTS_DATA)])


class Robots:
    """Remembers the agents of one log, as most blocks of it bring no new one."""

    MAX_REMEMBERED = 100_000

    def __init__(self) -> None:
        self._is_robot: dict[str, bool] = {}

    def among(self, agents: pl.Series) -> pl.Series:
        """Which of the requests came from a robot. In a format without agents, none did."""
        if len(self._is_robot) > self.MAX_REMEMBERED:
            self._is_robot.clear()
        distinct = agents.drop_nulls().unique().to_list()
        if new := [agent for agent in distinct if agent not in self._is_robot]:
            verdicts = pl.Series(new).str.replace_all(PEOPLE, "").str.contains(_pattern())
            self._is_robot.update(zip(new, verdicts, strict=True))
        return agents.is_in([agent for agent in distinct if self._is_robot[agent]]).fill_null(False)
