"""Steps from nodes to their children and neighbours, over those that are ignored. -1 stands for no node."""

import numpy as np

from syntaxlab.penn.forest import Flags, Numbers
from syntaxlab.query.corpussearch.layout import Layout


def first_child(layout: Layout, nodes: Numbers) -> Numbers:
    return _onwards(layout, nodes + 1, nodes)


def last_child(layout: Layout, nodes: Numbers) -> Numbers:
    return _backwards(layout, layout.end[nodes], nodes)


def nth_child(layout: Layout, nodes: Numbers, number: int) -> Numbers:
    found = first_child(layout, nodes)
    going = np.flatnonzero(found >= 0)
    while (number := number - 1) and len(going := going[found[going] >= 0]):
        found[going] = _onwards(layout, layout.end[found[going]], nodes[going])
    return found


def only_child(layout: Layout, nodes: Numbers) -> Numbers:
    found = first_child(layout, nodes)
    return np.where(_onwards(layout, layout.end[found], nodes) < 0, found, -1)


def neighbour(layout: Layout, nodes: Numbers, *, before: bool = False) -> Numbers:
    """The highest node that directly follows each node, or that comes directly `before` it."""
    found, going = np.full(len(nodes), -1), np.arange(len(nodes))
    while len(going):
        parents = layout.parent[nodes]
        sisters = _backwards(layout, nodes, parents) if before else _onwards(layout, layout.end[nodes], parents)
        found[going] = sisters
        climbing = (sisters < 0) & (parents >= 0)
        going, nodes = going[climbing], parents[climbing]
    return found


def begins_with(layout: Layout, nodes: Numbers, starts: Numbers) -> Flags:
    """Whether each of the `starts` is its node, or that node's first child, or that one's, and so on."""
    nodes = nodes.copy()
    going = np.arange(len(nodes))
    while len(going := going[(nodes[going] >= 0) & (nodes[going] < starts[going])]):
        nodes[going] = first_child(layout, nodes[going])
    return nodes == starts


def _onwards(layout: Layout, starts: Numbers, parents: Numbers) -> Numbers:
    """The first child of each parent from its start on."""
    stops = np.where(parents < 0, 0, layout.end[parents])
    found = np.where(starts < stops, starts, -1)
    going = np.flatnonzero(found >= 0)
    while len(going := going[(found[going] >= 0) & layout.ignored[found[going]]]):
        after = layout.end[found[going]]
        found[going] = np.where(after < stops[going], after, -1)
    return found


def _backwards(layout: Layout, stops: Numbers, parents: Numbers) -> Numbers:
    """The last child of each parent that ends by its stop."""
    found = np.where(parents < 0, -1, stops - 1)
    going = np.flatnonzero(parents >= 0)
    while len(going := going[found[going] > parents[going]]):
        nodes = found[going]
        is_below = layout.parent[nodes] != parents[going]
        moves = is_below | layout.ignored[nodes]
        found[going[moves]] = np.where(is_below, layout.parent[nodes], nodes - 1)[moves]
        going = going[moves]
    return np.where(found > parents, found, -1)
