"""Finding every pattern's tokens, and its envelope's, in one pass over the trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Patterns:
    """`table` has each pattern's `family`, `what`, `among`, `topic`, `request` and `envelope`.

    `hits` and `envelopes` count its tokens and its envelope's in each tree, a column for each pattern.
    """

    table: pd.DataFrame
    hits: sparse.csc_array
    envelopes: sparse.csc_array


def count_patterns(graphs: Graphs) -> Patterns:
    words, rows, hits, envelopes = _words(graphs), [], [], []
    others = {"child": _children(words), "marker": _markers(words), "feature": _features(graphs, words)}
    for family in FAMILIES:
        for wording, own, envelope in _patterns(family, words, others, len(graphs)):
            request = f"pattern {{ {wording.clauses} }}"
            about = {"family": family.name, "what": wording.what, "among": wording.among, "topic": wording.topic}
            rows.append(about | {"request": f"{request}\nwith {{ {wording.more} }}", "envelope": request})
            hits.append(own)
            envelopes.append(envelope)
    table = pd.DataFrame(rows, columns=["family", "what", "among", "topic", "request", "envelope"])
    sizes = [min(own.sum(), envelope.sum() - own.sum()) for own, envelope in zip(hits, envelopes, strict=True)]
    kept = np.sort(np.argsort(np.negative(sizes), kind="stable")[:_MOST])
    nothing = sparse.csc_array((len(graphs), 0))
    columns = (sparse.hstack([nothing, *(own[at] for at in kept)], format="csc") for own in (hits, envelopes))
    return Patterns(table.iloc[kept].reset_index(drop=True), *columns)


def _patterns(
    family: Family, words: pd.DataFrame, others: dict[str, pd.DataFrame], trees: int
) -> Iterator[tuple[Wording, sparse.csc_array, sparse.csc_array]]:
    keys, base = ["all", *family.envelope], words[words[family.needs]] if family.needs else words
    for name in (name for name in family.envelope if name in others):
        base = base.merge(others[name], on="node")
    valued = base.merge(others[family.value], on="node") if family.value in others else base
    places, totals = _by_tree(base, keys, trees)
    values, counts = _by_tree(valued, [*keys, family.value], trees)
    sizes, wholes, complete = counts.sum(axis=0), totals.sum(axis=0), set()
    for key, at in sorted(values.items(), key=lambda item: sizes[item[1]]):
        whole, share = wholes[envelope := places[key[:-1]]], sizes[at] / wholes[places[key[:-1]]]
        if min(sizes[at], whole - sizes[at]) < _LEAST_TOKENS or share < _LEAST_SHARE:
            continue
        if family.value not in others and (envelope, whole - sizes[at]) in complete:  # the other of two values
            continue
        complete.add((envelope, sizes[at]))
        yield (
            family.wording(**dict(zip([*family.envelope, family.value], key[1:], strict=True))),
            counts[:, [at]],
            totals[:, [envelope]],
        )


def _by_tree(rows: pd.DataFrame, keys: list[str], trees: int) -> tuple[dict[tuple[Any, ...], int], sparse.csc_array]:
    """Each combination of the keys with its column, and how many of each tree's rows have it."""
    rows = rows[["tree", *keys]].dropna()
    numbers = rows.groupby(keys, observed=True).ngroup().to_numpy()
    firsts = rows[keys].iloc[np.unique(numbers, return_index=True)[1]]
    counts = sparse.csc_array((np.ones(len(rows)), (rows.tree, numbers)), shape=(trees, len(firsts)))
    return {key: at for at, key in enumerate(firsts.itertuples(index=False, name=None))}, counts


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
    """A construction's file for a row of `Patterns.table`."""
    name = re.sub("[“”]", "", pattern.what)
    values = {"format": FORMAT, "title": f"{pattern.what}, among {pattern.among}", "language": language}
    values |= {"envelope": pattern.among, "token": "X", "variants": {name: pattern.request, "other": pattern.envelope}}
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=120)
