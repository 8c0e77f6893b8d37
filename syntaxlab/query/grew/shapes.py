"""Dominance, cycles and projectivity, for all the trees of a corpus at once."""

from functools import cached_property

import numpy as np

from syntaxlab.query.grew.columns import Flags, Numbers


class Shapes:
    """`heads` has each node's head or -1, and `starts` each tree's anchor and then the number of nodes."""

    def __init__(self, heads: Numbers, starts: Numbers) -> None:
        self._heads, self._starts = heads, starts
        self._levels: list[Numbers] = []  # the nodes that have a head, each after all its dependents
        self._sizes = np.ones(len(heads), np.intp)  # of subtrees
        waiting = np.bincount(heads + 1, minlength=len(heads) + 1)[1:]
        last = np.empty(len(heads), np.intp)
        level = np.flatnonzero((waiting == 0) & (heads >= 0))
        while len(level):
            self._levels.append(level)
            above, places = heads[level], np.arange(len(level))
            np.add.at(self._sizes, above, self._sizes[level])
            np.subtract.at(waiting, above, 1)
            last[above] = places
            level = above[(last[above] == places) & (waiting[above] == 0) & (heads[above] >= 0)]
        self._on_cycle = waiting > 0

    def _in_tree(self, nodes: Flags) -> Numbers:
        return np.add.reduceat(nodes, self._starts[:-1], dtype=np.intp)

    @cached_property
    def cyclic(self) -> Flags:
        return self._in_tree(self._on_cycle) > 0

    @cached_property
    def forest(self) -> Flags:
        return ~self.cyclic

    @cached_property
    def tree(self) -> Flags:
        """Whether every word hangs from the anchor."""
        return self.forest & (self._in_tree(self._heads < 0) == 1)

    @cached_property
    def projective(self) -> Flags:
        """Whether no two edges cross, the root's among them. In a tree, that is so if no subtree has a gap."""
        first, last = np.arange(len(self._heads)), np.arange(len(self._heads))
        for level in self._levels:
            np.minimum.at(first, self._heads[level], first[level])
            np.maximum.at(last, self._heads[level], last[level])
        flags = self._in_tree(last - first + 1 != self._sizes) == 0
        for tree in np.flatnonzero(~self.tree):
            nodes = np.arange(self._starts[tree], self._starts[tree + 1])
            nodes = nodes[self._heads[nodes] >= 0]
            left, right = np.minimum(nodes, self._heads[nodes]), np.maximum(nodes, self._heads[nodes])
            flags[tree] = not any(
                ((a < left) & (left < b) & (b < right)).any() for a, b in zip(left, right, strict=True)
            )
        return flags

    @cached_property
    def _ranks(self) -> Numbers:
        """Each node's place in an order in which its subtree follows it. A node on a cycle counts as a root."""
        heads = np.where(self._on_cycle, -1, self._heads)
        order = np.argsort(heads, kind="stable")
        before = np.cumsum(self._sizes[order]) - self._sizes[order]
        is_eldest = np.diff(heads[order], prepend=-2) != 0
        ranks = np.empty(len(heads), np.intp)
        ranks[order] = before - np.maximum.accumulate(np.where(is_eldest, before, 0))
        for level in reversed(self._levels):
            ranks[level] += ranks[heads[level]] + 1
        return ranks

    @cached_property
    def _cycles(self) -> Numbers:
        """For each node, the first node of the cycle that it is on or hangs from, or -1."""
        cycles = np.full(len(self._heads), -1)
        for first in np.flatnonzero(self._on_cycle):
            node = first
            while cycles[node] < 0:
                cycles[node], node = first, self._heads[node]
        for level in reversed(self._levels):
            cycles[level] = cycles[self._heads[level]]
        return cycles

    def dominates(self, above: Numbers, below: Numbers) -> Flags:
        """For each pair, whether a path of one edge or more leads from the one to the other."""
        steps = self._ranks[below] - self._ranks[above]
        flags = (steps > 0) & (steps < self._sizes[above])
        if self.cyclic.any():
            flags |= self._on_cycle[above] & (self._cycles[above] == self._cycles[below])
        return flags
