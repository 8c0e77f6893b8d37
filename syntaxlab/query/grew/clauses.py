"""What each kind of clause means, tested on many nodes at once."""

from collections.abc import Iterable

import numpy as np

from syntaxlab.query.grew.columns import Flags, Numbers
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.model import (
    SIGNS,
    Comparison,
    Condition,
    Distance,
    Dominance,
    Edge,
    HasDependent,
    Inside,
    Property,
    Relation,
    Spans,
)

#: Partial matches: for each name, a node in each row.
Rows = dict[str, Numbers]


def having(graphs: Graphs, clause: Property) -> Flags:
    """For each node of the corpus, whether it has the property."""
    flags = np.zeros(graphs.size, bool)
    if isinstance(clause, HasDependent):
        flags[graphs.heads[_meeting(graphs, clause.conditions)]] = True
    else:
        for conditions in clause.alternatives:
            flags |= _meeting(graphs, conditions)
    return flags


def _meeting(graphs: Graphs, conditions: Iterable[Condition]) -> Flags:
    flags = np.ones(graphs.size, bool)
    for condition in conditions:
        flags &= graphs.column(condition.feature).meeting(condition)
    return flags


def holds(graphs: Graphs, clause: Relation, rows: Rows) -> Flags:
    """For each row, whether its nodes stand in the relation."""
    match clause:
        case Edge(head, dependent):
            return graphs.heads[rows[dependent]] == rows[head]
        case Dominance(above, below):
            return graphs.shapes.dominates(rows[above], rows[below])
        case Distance(first, second, signed, sign, number):
            delta = rows[second] - rows[first]
            return SIGNS[sign](delta if signed else np.abs(delta), number)
        case Inside(node, edge):
            left, right = ends(edge, rows)
            return (left < rows[node]) & (rows[node] < right)
        case Spans(one, sign, other):
            (a, b), (c, d) = ends(one, rows), ends(other, rows)
            if sign == "><":
                return ((a < c) & (c < b) & (b < d)) | ((c < a) & (a < d) & (d < b))
            return (b <= c) | (d <= a) if sign == "<>" else (c <= a) & (b <= d) & (b - a < d - c)
        case Comparison():
            return _compared(graphs, clause, rows)


def ends(edge: Edge, rows: Rows) -> tuple[Numbers, Numbers]:
    """The edge's left node and its right one."""
    return np.minimum(rows[edge.head], rows[edge.dependent]), np.maximum(rows[edge.head], rows[edge.dependent])


def _compared(graphs: Graphs, clause: Comparison, rows: Rows) -> Flags:
    """Both nodes must have the feature, for <> too."""
    one, other = map(graphs.column, clause.features)
    left, right = one.codes[rows[clause.nodes[0]]], other.codes[rows[clause.nodes[1]]]
    if clause.sign not in ("=", "<>"):
        return SIGNS[clause.sign](one.numbers[left], other.numbers[right])
    present = (left >= 0) & (right >= 0)
    if one is not other:
        right = np.array([*(one.places.get(value, -1) for value in other.values), -1])[right]
    return present & SIGNS[clause.sign](left, right)
