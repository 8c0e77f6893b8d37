"""From a request's matches to their table: the words, their context, their clusters and their metadata."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.query.grew.clauses import Rows
from syntaxlab.query.grew.clustering import Key
from syntaxlab.query.grew.columns import Numbers
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.model import SENTENCE, Feature, Request
from syntaxlab.query.grew.reading import Described
from syntaxlab.tables import apart_from

_FORM = Feature("node", ("form",))


class Concordance:
    """Trees with their metadata, and the means to show matches in them."""

    def __init__(self, described: Iterable[Described]) -> None:
        pairs = list(described)
        self.metadata = [about for _, about in pairs]
        self.graphs = Graphs([tree for tree, _ in pairs], metadata=self.metadata)

    @cached_property
    def about(self) -> pd.DataFrame:
        """A row for each tree: `sent_id`, `text` and the metadata."""
        trees = self.graphs.trees
        columns = {"sent_id": [tree.sent_id for tree in trees]}
        columns["text"] = [tree.text or " ".join(tree.forms) for tree in trees]
        for name in dict.fromkeys(name for about in self.metadata for name in about):
            columns[name] = [about.get(name, "") for about in self.metadata]
        table = pd.DataFrame({name: pd.array(cells, str) for name, cells in columns.items()})
        if "year" in table and table.year.str.fullmatch("[0-9]{0,4}").all():
            table["year"] = pd.array([int(year) if year else None for year in columns["year"]], "Int64")
        return table

    @cached_property
    def _running(self) -> tuple[str, Numbers]:
        """All the words with a space after each, and where each node starts."""
        forms = self.graphs.column(_FORM)
        lengths = np.array([len(form) + 1 for form in forms.values], np.intp)[forms.codes]
        return " ".join(forms.cells(np.arange(self.graphs.size), "")), np.concatenate([[0], np.cumsum(lengths)])

    def table(self, request: Request, rows: Rows, keys: Sequence[Key]) -> pd.DataFrame:
        """A row for each match. `span` runs from its first word to its last, between `left` and `right`."""
        graphs, anchors = self.graphs, rows[SENTENCE]
        columns: dict[str, Any] = {}
        for node in request.nodes:
            columns[f"id {node}"] = rows[node] - anchors
            columns[f"match {node}"] = pd.array(graphs.column(_FORM).cells(rows[node], ""), str)
        columns |= cluster_columns(graphs, rows, keys)
        trees = graphs.tree_of[anchors]
        end = graphs.starts[trees + 1]
        first, last = end, anchors
        for node in request.nodes:
            first = np.minimum(first, np.where(rows[node] == anchors, end, rows[node]))
            last = np.maximum(last, rows[node])
        first, stop = np.where(last == anchors, anchors + 1, first), np.where(last == anchors, end, last + 1)
        for name, ends in {"left": (anchors + 1, first), "span": (first, stop), "right": (stop, end)}.items():
            columns[name] = self._words(*ends)
        about = self.about.take(trees).reset_index(drop=True)
        about = apart_from(about, columns)
        leading = [name for name in ("corpus", "parser", "sent_id") if name in about]
        return pd.concat(
            [about[leading], pd.DataFrame(columns, index=about.index), about.drop(columns=leading)], axis=1
        )

    def _words(self, first: Numbers, stop: Numbers) -> Any:
        text, starts = self._running
        ends = zip(starts[first].tolist(), (starts[stop] - 1).tolist(), strict=True)
        return pd.array([text[start:end] for start, end in ends], str)


def cluster_columns(graphs: Graphs, rows: Rows, keys: Sequence[Key]) -> dict[str, Any]:
    values = {key.name: key.values(graphs, rows) for key in keys}
    return {name: pd.array(cells, str) if cells.dtype == object else cells for name, cells in values.items()}
