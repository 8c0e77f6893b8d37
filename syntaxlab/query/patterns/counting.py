"""Finding every pattern's tokens, and its envelope's, in one pass over the trees."""

import re
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy import sparse

from syntaxlab.query.constructions.schema import FORMAT
from syntaxlab.query.grew.columns import Column, features_in
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.model import Feature
from syntaxlab.query.patterns.families import CLOSED, FAMILIES, MARKERS, Family, Wording

_LEAST_TOKENS = 30  # of the pattern, and of the rest of its envelope
_LEAST_SHARE = 0.005
_MOST = 1000  # patterns; of more, the commonest are kept
_JOINED = ("child", "marker", "feature")  # of which a word may have several


class PatternCounter:
    """`count` each batch of trees, and then choose the `patterns`. Each pattern and envelope gets a column."""

    def __init__(self) -> None:
        self._columns: dict[Hashable, int] = {}
        self._totals = np.zeros(0, int)

    def __len__(self) -> int:
        return len(self._columns)

    def column(self, key: Hashable) -> int:
        return self._columns.setdefault(key, len(self._columns))

    def count(self, graphs: Graphs, more: Mapping[str, np.ndarray] = {}) -> sparse.csc_array:
        """The tokens in each tree, for the columns so far. `more` has the trees of some other tokens, by their key."""
        words, found = _words(graphs), [(trees, np.full(len(trees), self.column(key))) for key, trees in more.items()]
        others = {"child": _children(words), "marker": _markers(words), "feature": _features(graphs, words)}
        for number, family in enumerate(FAMILIES):
            keys, base = ["all", *family.envelope], words[words[family.needs]] if family.needs else words
            for name in (name for name in family.envelope if name in others):
                base = base.merge(others[name], on="node")
            valued = base.merge(others[family.value], on="node") if family.value in others else base
            found += [self._tokens(number, base, keys), self._tokens(number, valued, [*keys, family.value])]
        trees, columns = np.concatenate(found, axis=1, dtype=np.int32)
        self._totals = np.bincount(columns, minlength=len(self)) + np.pad(
            self._totals, (0, len(self) - len(self._totals))
        )
        return sparse.csc_array((np.ones(len(trees), np.int32), (trees, columns)), shape=(len(graphs), len(self)))

    def patterns(self) -> pd.DataFrame:
        """Each one's wording, `request` and `envelope`, and the columns of its `hits` and of its `envelopes`."""
        rows, sizes = [], []
        for number, family in enumerate(FAMILIES):
            for wording, own, envelope in self._patterns(number, family):
                request = f"pattern {{ {wording.clauses} }}"
                about = (family.name, wording.what, wording.among, wording.topic)
                rows.append((*about, f"{request}\nwith {{ {wording.more} }}", request, own, envelope))
                sizes.append(min(self._totals[own], self._totals[envelope] - self._totals[own]))
        table = pd.DataFrame(
            rows, columns=["family", "what", "among", "topic", "request", "envelope", "hits", "envelopes"]
        )
        kept = np.sort(np.argsort(np.negative(sizes), kind="stable")[:_MOST])
        return table.iloc[kept].reset_index(drop=True).astype({"hits": int, "envelopes": int})

    def _tokens(self, family: int, rows: pd.DataFrame, keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each row's tree, and the column of its combination of the keys."""
        rows = rows[["tree", *keys]].dropna()
        numbers = rows.groupby(keys, observed=True, sort=False).ngroup().to_numpy()
        firsts = rows[keys].iloc[np.flatnonzero(~pd.Index(numbers).duplicated())]
        columns = [self.column((family, *key)) for key in firsts.itertuples(index=False, name=None)]
        return rows.tree.to_numpy(), np.array(columns, int)[numbers]

    def _patterns(self, number: int, family: Family) -> Iterator[tuple[Wording, int, int]]:
        names, complete = [*family.envelope, family.value], set()
        keys = [key for key in self._columns if isinstance(key, tuple) and key[0] == number and key[len(names) + 1 :]]
        for key in sorted(keys, key=lambda key: (self._totals[self._columns[key]], str(key))):
            own, envelope = self._columns[key], self._columns[key[:-1]]
            size, whole = self._totals[own], self._totals[envelope]
            if min(size, whole - size) < _LEAST_TOKENS or size / whole < _LEAST_SHARE:
                continue
            if family.value not in _JOINED and (envelope, whole - size) in complete:  # the other of two values
                continue
            complete.add((envelope, size))
            yield family.wording(**dict(zip(names, key[2:], strict=True))), own, envelope


def _words(graphs: Graphs) -> pd.DataFrame:
    """A row for each word but punctuation."""

    def categories(column: Column) -> pd.Categorical:
        return pd.Categorical.from_codes(column.codes, pd.Index(column.values, dtype=object, tupleize_cols=False))

    tags, main = graphs.column(Feature("node", ("upos",))), graphs.column(Feature("edge", ("1",)))
    lemmas, forms = (graphs.column(Feature("node", (name,))) for name in ("lemma", "form"))
    words = lemmas if lemmas.values else forms.map(lambda form: form.lower() if form.isalpha() else None)
    nodes, heads = np.arange(graphs.size), graphs.heads
    columns = {
        "tag": tags,
        "main": main,
        "label": graphs.column(Feature("edge", ("label",))),
        "head_tag": Column(tags.codes[heads], tags.values),
    }
    columns["word"] = Column(words.codes, [("lemma" if lemmas.values else "form", text) for text in words.values])  # type: ignore[misc]
    table = pd.DataFrame({name: categories(column) for name, column in columns.items()})
    table = table.assign(
        all=0, node=nodes, tree=graphs.tree_of, head=heads, before=nodes < heads, headed=heads > graphs.anchors
    )
    return table.assign(closed=table.tag.isin(CLOSED))[table.main.notna() & (table.main != "punct")]


def _children(words: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"node": words["head"], "child": words.label}).drop_duplicates()


def _markers(words: pd.DataFrame) -> pd.DataFrame:
    """For each word, the markers among its head's other dependents."""
    markers = words[words.main.isin(MARKERS)][["head", "main"]].drop_duplicates().rename(columns={"main": "marker"})
    return words[~words.main.isin(MARKERS)][["node", "head"]].merge(markers)[["node", "marker"]]


def _features(graphs: Graphs, words: pd.DataFrame) -> pd.DataFrame:
    cells = graphs.cells("features")
    pairs = [
        (at, *pair)
        for at, cell in enumerate(cells.values)
        for pair in features_in(cell).items()
        if pair[0].isidentifier()
    ]
    table = pd.DataFrame(pairs, columns=["cell", "feature", "setting"]).astype(
        {"cell": int, "feature": "category", "setting": "category"}
    )
    return (
        pd.DataFrame({"node": words.node, "cell": cells.codes[words.node].astype(int)})
        .merge(table)
        .drop(columns="cell")
    )


def construction_text(pattern: Any, *, language: str) -> str:
    """A construction's file for a row of `PatternCounter.patterns`."""
    name = re.sub("[“”]", "", pattern.what)
    values = {"format": FORMAT, "title": f"{pattern.what}, among {pattern.among}", "language": language}
    values |= {"envelope": pattern.among, "token": "X", "variants": {name: pattern.request, "other": pattern.envelope}}
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=120)
