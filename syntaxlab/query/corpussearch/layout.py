"""A forest under one query's boundary and ignore lists. Each array is computed when it is first needed."""

import re
from functools import cached_property

import numpy as np

from syntaxlab.penn.forest import Flags, Forest, Numbers
from syntaxlab.penn.trees import ABOUT, WRAPPERS
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.patterns import Pattern

_INDEX = re.compile(r"[-=](\d{1,9})$")


def nearest(forest: Forest, flags: Flags, nodes: Numbers) -> Numbers:
    """For each of the nodes, the lowest flagged one among itself and those above it; -1 where there is none."""
    found = nodes.copy()
    going = np.flatnonzero(found >= 0)
    while len(going := going[~flags[found[going]]]):
        found[going] = forest.parent[found[going]]
        going = going[found[going] >= 0]
    return found


class Layout:
    def __init__(self, forest: Forest, query: Query) -> None:
        self.forest, self.parent, self.end, self._query = forest, forest.parent, forest.end, query
        self._candidates: dict[str, Numbers] = {}

    def matching(self, pattern: Pattern | None) -> Flags:
        forest = self.forest
        return pattern.matches(forest.symbols)[forest.symbol] if pattern else np.zeros(len(self.end), bool)

    def candidates(self, pattern: Pattern) -> Numbers:
        """The nodes and words that an argument may stand for."""
        if pattern.text not in self._candidates:
            self._candidates[pattern.text] = np.flatnonzero(self.matching(pattern) & ~self.ignored)
        return self._candidates[pattern.text]

    @cached_property
    def is_root(self) -> Flags:
        forest, flags = self.forest, np.zeros(len(self.end), bool)
        if "roots" not in forest.cache:
            wrapper = forest.symbols.among(*WRAPPERS, "NODE")[forest.symbol] & ~forest.is_word
            wrapper[wrapper] = (self.parent[wrapper] < 0) | (self.parent[self.parent[wrapper]] < 0)
            outer = np.flatnonzero(np.r_[wrapper, True][self.parent] & ~wrapper & ~forest.is_word)
            forest.cache["roots"] = outer[~forest.symbols.among(*ABOUT, "CODE")[forest.symbol[outer]]]
        flags[forest.cache["roots"]] = True
        return flags

    @cached_property
    def is_boundary(self) -> Flags:
        names = self._query.node.alternatives
        flags = self.matching(self._query.node) & ~self.forest.is_word & ~self.ignored
        if "$ROOT" in names:
            flags |= self.is_root
        if "$METAROOT" in names:
            flags[self.forest.tops] = True
        return flags

    def boundary(self, x: Numbers, y: Numbers | None = None) -> Numbers:
        """The lowest boundary node that holds x, and y too."""
        found = nearest(self.forest, self.is_boundary, x)
        going = np.flatnonzero(found >= 0)
        while y is not None and len(going := going[(y[going] < found[going]) | (y[going] >= self.end[found[going]])]):
            found[going] = nearest(self.forest, self.is_boundary, self.parent[found[going]])
            going = going[found[going] >= 0]
        return found

    @cached_property
    def ignored(self) -> Flags:
        """Nodes whose label is on the ignore list, and leaves whose tag or word is."""
        flags, is_word = self.matching(self._query.ignore_nodes), self.forest.is_word
        flags[:-1] |= flags[1:] & is_word[1:] & ~is_word[:-1]
        flags[1:] |= flags[:-1] & is_word[1:] & ~is_word[:-1]
        return flags

    @cached_property
    def children(self) -> Numbers:
        """How many children of each node count. The last number is that of the trees."""
        return np.bincount(self.parent[~self.ignored] % (len(self.end) + 1), minlength=len(self.end) + 1)

    @cached_property
    def rank(self) -> Numbers:
        """Which child of its parent each node is, from 1."""
        nodes = np.flatnonzero(~self.ignored)
        order = nodes[np.argsort(self.parent[nodes], kind="stable")]
        steps = np.arange(len(order))
        first = np.r_[True, np.diff(self.parent[order]) != 0][: len(order)]
        rank = np.zeros(len(self.end), np.int32)
        rank[order] = steps - np.maximum.accumulate(np.where(first, steps, 0)) + 1
        return rank

    @cached_property
    def branches(self) -> Flags:
        return self.children[:-1] > 1

    @cached_property
    def leaves_before(self) -> Numbers:
        """How many words that are not ignored, traces among them, come before each node."""
        counted = self.forest.is_word & ~self.forest.inside(np.flatnonzero(self.ignored))
        return np.r_[0, np.cumsum(counted, dtype=np.int32)]

    @cached_property
    def words_before(self) -> Numbers:
        listed = self.matching(self._query.ignore_words)
        return np.r_[0, np.cumsum(self.forest.is_word & ~listed & ~listed[self.parent], dtype=np.int32)]

    @cached_property
    def index(self) -> Numbers:
        """The index of each label and trace, or -1."""

        def of(text: str) -> int:
            return int(found[1]) if text[-1:].isdigit() and (found := _INDEX.search(text)) else -1

        return self.forest.symbols.each("index", of, np.int32)[self.forest.symbol]
