"""Query-based evaluation: the hits on gold trees against those on parsed trees of the same words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from syntaxlab.evaluation.brackets import places, shares
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.segments import joined
from syntaxlab.penn.trees import PennTree
from syntaxlab.stages.constituency.contexts import Contexts, as_treebank, classified
from syntaxlab.trends.rates import wilson

_KEY = ["context", "query", "first", "last", "twin"]


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A `kind` of mistake, miss or false alarm, of a `query`: the same words in the `gold` and the `parsed` tree.

    The `matched` nodes are numbered as in a table of hits, in the tree that has the hit; `words` is the range to show.
    """

    kind: str
    query: str
    sent_id: str
    gold: PennTree
    parsed: PennTree
    matched: list[int]
    words: tuple[int, int]


def paired_hits(gold: Sequence[Bracketing], system: Sequence[Bracketing], contexts: Contexts) -> pd.DataFrame:
    """A row for each hit of either side, with its `kind`: match, miss or false alarm.

    Hits match when their clauses span the same words, punctuation aside. The sides' sentences may differ.
    """
    gaps, sides = np.array(places(joined(gold))), []
    for sentences in (gold, system):
        hits = classified(as_treebank(sentences), contexts)
        number = hits.sent_id.astype(int)
        offset = np.array([0, *accumulate(map(len, sentences))])[number]
        hits = hits[["context", "query", "variant", "verb", "clause", "matched_nodes", "start", "stop"]]
        hits = hits.assign(number=number, first=gaps[offset + hits.start], last=gaps[offset + hits.stop])
        sides.append(hits.assign(twin=hits.groupby(_KEY[:-1]).cumcount()))
    both = sides[0].merge(sides[1], on=_KEY, how="outer", suffixes=("", "_system"), indicator="kind")
    for name in sides[0].columns.drop(_KEY):
        both[name] = both[name].fillna(both.pop(f"{name}_system")).astype(sides[0][name].dtype)
    names = {"both": "match", "left_only": "miss", "right_only": "false alarm"}
    return both.assign(kind=both.kind.astype(str).map(names)).sort_values("first", kind="stable")


def query_scores(hits: pd.DataFrame, contexts: Contexts) -> pd.DataFrame:
    """The paper's Table 7, with a 95% interval for F1, which holds even where no hit was wrong."""
    index = pd.MultiIndex.from_tuples([(name, query.name) for name, queries in contexts.items() for query in queries])
    counts = hits.groupby(["context", "query", "kind"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=index, columns=["match", "miss", "false alarm"], fill_value=0).astype(int)
    table = pd.DataFrame({"gold": counts.match + counts.miss, "system": counts.match + counts["false alarm"]})
    table = table.join(counts.rename(columns={"false alarm": "false_alarm"}))
    # F1 is 2J / (1 + J), where J is the share of matches among all hits of either side.
    hits_of_either = counts.sum(axis=1).replace(0, np.nan)
    low, high = (200 * end / (1 + end) for end in wilson(counts.match / hits_of_either, hits_of_either))
    return table.assign(**shares(table), f1_low=low, f1_high=high).rename_axis(["context", "query"]).reset_index()


def mistakes(hits: pd.DataFrame, gold: Sequence[Bracketing], system: Sequence[Bracketing], count: int) -> list[Mistake]:
    """The shortest misses and false alarms, by turns, of sides that have the same sentences."""
    wrong = hits[(hits.kind != "match") & (hits.variant != "set aside")]
    wrong = wrong.assign(size=[len(gold[number]) for number in wrong.number]).sort_values("size", kind="stable")
    wrong = wrong.drop_duplicates("number")
    wrong = wrong.assign(turn=wrong.groupby("kind").cumcount()).sort_values("turn", kind="stable").head(count)
    return [
        Mistake(
            kind=row.kind,
            query=row.query,
            sent_id=gold[row.number].sent_id,
            gold=gold[row.number].tree(),
            parsed=system[row.number].tree(),
            matched=list(map(int, row.matched_nodes.split())),
            words=(row.start, row.stop),
        )
        for row in wrong.itertuples()
    ]
