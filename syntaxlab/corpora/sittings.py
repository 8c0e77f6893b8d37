"""Noticing that two sources of one corpus hold the same sittings of a parliament."""

from collections import defaultdict
from itertools import combinations

from syntaxlab.corpora.passages import Passage
from syntaxlab.errors import count_of
from syntaxlab.names import ORIGIN


class Sittings:
    """Compares days and chambers, and no text, because two editions of a sitting seldom agree letter for letter."""

    def __init__(self) -> None:
        self._days: dict[str, set[tuple[str, str]]] = defaultdict(set)

    def add(self, passage: Passage) -> None:
        if ORIGIN in passage.metadata and len(passage.date) == len("1949-09-07"):
            self._days[passage.date].add((passage.metadata[ORIGIN], passage.metadata.get("chamber", "").lower()))

    def overlaps(self) -> list[str]:
        """A warning for each pair of sources that share a sitting."""
        shared: dict[tuple[str, str], set[str]] = defaultdict(set)
        for day, held in self._days.items():
            for (one, chamber), (other, other_chamber) in combinations(sorted(held), 2):
                if one != other and _may_be_same(chamber, other_chamber):
                    shared[one, other].add(day)
        return [
            f'The sources "{one}" and "{other}" both have a sitting on {count_of(len(days), "day")}, first on '
            f"{min(days)}. Speeches that are in both are counted twice, which makes trends look surer than they are. "
            "Take those days out of one source."
            for (one, other), days in sorted(shared.items())
        ]


def _may_be_same(chamber: str, other: str) -> bool:
    """A source that names no chamber may hold any. If neither names one, nothing says that these are sittings."""
    return chamber == other if chamber and other else bool(chamber or other)
