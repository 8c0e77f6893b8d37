"""The search functions, over arrays of nodes."""

import operator
from collections.abc import Iterator

import numpy as np

from syntaxlab.penn.forest import Flags, Numbers
from syntaxlab.query.corpussearch.layout import Layout, nearest
from syntaxlab.query.corpussearch.model import Call

_PAIRS = 2_000_000  # at a time
_BELOW = ("Dominates", "iDominates", "iDomsFirst", "iDomsLast", "iDomsOnly", "iDomsNumber", "iDomsMod")


def pairs(nodes: Numbers, low: Numbers, high: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """Each row's number with each of the sorted `nodes` from its `low` up to its `high`, in portions."""
    first = np.searchsorted(nodes, low)
    sizes = np.maximum(np.searchsorted(nodes, high) - first, 0)
    before = np.cumsum(sizes) - sizes
    for rows in np.split(np.arange(len(low)), np.flatnonzero(np.diff(before // _PAIRS)) + 1):
        row = np.repeat(rows, sizes[rows])
        yield row, nodes[np.arange(len(row)) + (first - before + before[rows[:1]].sum())[row]]


def holds_of(call: Call, layout: Layout, x: Numbers) -> Flags:
    """A function that has one node."""
    name, forest = call.function.rstrip("<>"), layout.forest
    if name == "exists":
        return np.ones(len(x), bool)
    if name == "isRoot":
        return layout.is_root[x]
    if call.extra and name == "hasLabel":
        return layout.matching(call.extra.pattern)[x] != call.extra.negated
    if call.extra:  # column
        word = np.where(forest.is_word[x], x, np.minimum(x + 1, len(forest.end) - 1))
        found = call.extra.pattern.matches(forest.symbols, column=call.number)[forest.symbol[word]]
        return forest.is_word[word] & (found != call.extra.negated)
    words = name == "DomsWords"
    count = layout.words_before[layout.end[x]] - layout.words_before[x] if words else layout.children[x]
    compare = {"<": operator.lt, ">": operator.gt}.get(call.function[-1], operator.eq)
    return compare(count, call.number) & ~forest.is_word[x]


def in_id(call: Call, layout: Layout, nodes: Numbers) -> Flags:
    forest = layout.forest
    names = np.minimum(forest.labelled("ID") + 1, len(forest.end) - 1)
    trees = forest.tree_of(names[call.x.pattern.matches(forest.symbols)[forest.symbol[names]]])
    return np.isin(forest.tree_of(nodes), trees) != call.x.negated


def reach(call: Call, layout: Layout, known: Numbers, boundary: Numbers, *, of_x: bool) -> tuple[Numbers, Numbers]:
    """The range of nodes in which the partner of a known x, or of a known y, must lie."""
    name, parent, end = call.function, layout.parent, layout.end
    low, high = boundary, end[boundary]
    if name == "iDomsViaTrace":
        top = layout.forest.tops[layout.forest.tree_of(known)]
        return top, end[top]
    if name in _BELOW:
        direct = name not in ("Dominates", "iDomsMod")
        return (known + 1, end[known]) if of_x else (parent[known], parent[known] + 1) if direct else (low, known)
    if name == "hasSister":
        return parent[known], end[parent[known]]
    if name in ("Precedes", "iPrecedes"):
        low, high = (end[known], high) if of_x else (low, known)
    if name == "iPrecedes" and of_x:
        high = np.minimum(high, np.searchsorted(layout.leaves_before, layout.leaves_before[end[known]], side="right"))
    return low, high


def holds_between(call: Call, layout: Layout, x: Numbers, y: Numbers) -> Flags:
    name, parent, end = call.function, layout.parent, layout.end
    below = (x < y) & (y < end[x])
    if name == "Dominates":
        return below
    if name == "Precedes":
        return end[x] <= y
    if name == "iPrecedes":
        return (end[x] <= y) & (layout.leaves_before[end[x]] == layout.leaves_before[y])
    if name == "hasSister":
        return (parent[x] == parent[y]) & (x != y)
    if name == "sameIndex":
        return (layout.index[x] == layout.index[y]) & (layout.index[x] >= 0) & (x != y)
    if name == "CCommands":
        above = nearest(layout.forest, layout.branches, parent[x])
        return (above >= 0) & (above < y) & (y < end[above]) & ((end[x] <= y) | (end[y] <= x))
    if call.extra:
        listed = layout.matching(call.extra.pattern) != call.extra.negated
        if name == "iDomsViaTrace":
            return _via_trace(layout, x, y, listed)
        return below & (nearest(layout.forest, ~listed, parent[y]) <= x)
    child = parent[y] == x
    if name == "iDominates":
        return child
    if name == "iDomsOnly":
        return child & (layout.children[x] == 1)
    return child & (layout.rank[y] == {"iDomsFirst": 1, "iDomsLast": layout.children[x]}.get(name, call.number))


def _via_trace(layout: Layout, x: Numbers, y: Numbers, traces: Flags) -> Flags:
    """x holds only a trace, and the node that has the trace's index is y's parent."""
    trace, parent = np.minimum(x + 1, len(traces) - 1), layout.parent[y]
    index = layout.index[trace]
    return layout.forest.is_word[trace] & traces[trace] & (index >= 0) & (index == layout.index[parent])
