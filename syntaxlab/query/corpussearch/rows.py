"""Partial matches as a table, with a column for each node that they have found."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from syntaxlab.penn.forest import Flags, Numbers
from syntaxlab.query.corpussearch.model import Variable


@dataclass
class Rows:
    """Each row has a `boundary` node, and a node for each variable, or -1 if it is of another branch of an OR.

    `origin` is the row that it began as, and the rows are in that order. A row is `placed` once one of its calls has
    had that boundary: `isRoot` and `inID` have none.
    """

    boundary: Numbers
    origin: Numbers
    placed: Flags
    nodes: dict[Variable, Numbers]

    @classmethod
    def of(cls, boundary: Numbers, *, placed: bool = False) -> "Rows":
        return cls(boundary, np.arange(len(boundary)), np.full(len(boundary), placed), {})

    def __len__(self) -> int:
        return len(self.boundary)

    def take(self, rows: Numbers) -> "Rows":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        nodes = {key: own[rows] for key, own in self.nodes.items()}
        return Rows(self.boundary[rows], self.origin[rows], self.placed[rows], nodes)

    def first(self, number: int = 1) -> "Rows":
        """At most so many rows of each origin."""
        return self.take(np.arange(len(self)) - np.searchsorted(self.origin, self.origin) < number)

    def distinct(self, needed: Set[Variable]) -> "Rows":
        """The first row for each origin and each choice of the variables that are still needed."""
        if not (self.origin[1:] == self.origin[:-1]).any():
            return self
        order, new = self._groups(needed, self.origin * 2 + self.placed)
        return self.take(np.sort(order[new]))

    def divided(self, variables: Set[Variable]) -> "Rows":
        """The rows, with an origin of its own for each choice of these variables."""
        order, new = self._groups(variables, self.origin)
        return replace(self.take(order), origin=np.cumsum(new))

    def _groups(self, variables: Set[Variable], first: Numbers) -> tuple[Numbers, Flags]:
        """An order that brings equal rows together, and for each row in it whether it begins a group."""
        keys = [*(nodes for key, nodes in self.nodes.items() if key in variables), first]
        order = np.lexsort(keys)
        return order, np.logical_or.reduce([np.diff(key[order], prepend=-2) != 0 for key in keys])


def joined(tables: Sequence[Rows]) -> Rows:
    if len(tables) == 1:
        return tables[0]

    def column(parts: Iterable[Numbers]) -> Numbers:
        return np.concatenate(list(parts))

    keys = dict.fromkeys(key for table in tables for key in table.nodes)
    rows = Rows(
        column(table.boundary for table in tables),
        column(table.origin for table in tables),
        column(table.placed for table in tables),
        {key: column(table.nodes.get(key, np.full(len(table), -1)) for table in tables) for key in keys},
    )
    return rows.take(np.argsort(rows.origin, kind="stable"))
