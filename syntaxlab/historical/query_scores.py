"""Query-based evaluation: the hits on gold trees against those on parsed trees, and why some are missed."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from syntaxlab._io.errors import UserError
from syntaxlab.evaluation.brackets import places, shares
from syntaxlab.historical.contexts import Contexts, as_treebank, classified
from syntaxlab.names import PUNCTUATION_TAGS
from syntaxlab.penn.bracketing import Bracketing, category, joined
from syntaxlab.penn.marks import Contents
from syntaxlab.penn.trees import PennTree
from syntaxlab.penn.words import is_empty
from syntaxlab.query import Query
from syntaxlab.query.corpussearch.advice import check_labels
from syntaxlab.trends.rates import wilson

_PUNCTUATION = frozenset(PUNCTUATION_TAGS)
_KEY = ["context", "query", "first", "last", "twin"]
_COUNTS = ["gold", "system", "match", "miss", "false_alarm", "verb_match"]
_VERB_KEY = ["context", "query", "token", "verb_twin"]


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

    Hits match when their clauses span the same words, punctuation aside. `same_verb` says whether the other side has
    a hit of that query on the same verb, whatever its clause. The sides' sentences may differ.
    """
    return paired(gold, system, [classified(as_treebank(one), contexts) for one in (gold, system)])


def paired(gold: Sequence[Bracketing], system: Sequence[Bracketing], hits: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`paired_hits` from the `hits` of the two sides."""
    gaps = np.cumsum([False, *(tag not in _PUNCTUATION for one in gold for tag in one.tags)])
    sides = [_placed(own, sentences, gaps) for own, sentences in zip(hits, (gold, system), strict=True)]
    verbs = [pd.MultiIndex.from_frame(side[_VERB_KEY]) for side in sides]
    sides = [side.assign(same_verb=own.isin(other)) for side, own, other in zip(sides, verbs, verbs[::-1], strict=True)]
    both = sides[0].merge(sides[1], on=_KEY, how="outer", suffixes=("", "_system"), indicator="kind")
    verb_matches = both.same_verb.eq(True).astype(int) + both.same_verb_system.eq(True).astype(int)
    for name in sides[0].columns.drop(_KEY):
        both[name] = both[name].fillna(both.pop(f"{name}_system")).astype(sides[0][name].dtype)
    names = {"both": "match", "left_only": "miss", "right_only": "false alarm"}
    both = both.assign(kind=both.kind.astype(str).map(names), verb_matches=verb_matches)
    return both.sort_values("first", kind="stable")


def _placed(hits: pd.DataFrame, sentences: Sequence[Bracketing], gaps: np.ndarray) -> pd.DataFrame:
    """With their places in the running text. A hit without a verb is known by its clause."""
    number = hits.sent_id.astype(int)
    offset = np.array([0, *accumulate(map(len, sentences))])[number]
    hits = hits[["context", "query", "variant", "verb", "verb_at", "clause", "matched_nodes", "start", "stop"]]
    first, last = gaps[offset + hits.start], gaps[offset + hits.stop]
    token = np.where(hits.verb_at < 0, -1 - first * len(gaps) - last, offset + hits.verb_at)
    hits = hits.assign(number=number, offset=offset, first=first, last=last, token=token)
    return hits.assign(twin=hits.groupby(_KEY[:-1]).cumcount(), verb_twin=hits.groupby(_VERB_KEY[:-1]).cumcount())


def query_scores(hits: pd.DataFrame, contexts: Contexts) -> pd.DataFrame:
    """The paper's Table 7, and the same by the verb. The 95% intervals hold even where no hit was wrong."""
    index = pd.MultiIndex.from_tuples([(name, query.name) for name, queries in contexts.items() for query in queries])
    counts = hits.groupby(["context", "query", "kind"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=index, columns=["match", "miss", "false alarm"], fill_value=0).astype(int)
    table = pd.DataFrame({"gold": counts.match + counts.miss, "system": counts.match + counts["false alarm"]})
    table = table.join(counts.rename(columns={"false alarm": "false_alarm"}))
    table["verb_match"] = hits.groupby(["context", "query"]).verb_matches.sum().reindex(index, fill_value=0) // 2
    return with_shares(table).rename_axis(["context", "query"]).reset_index()


def single_scores(
    gold: Sequence[Bracketing], system: Sequence[Bracketing], queries: Sequence[Query], contents: Contents, model: str
) -> pd.DataFrame:
    """`query_scores` for queries that belong to no context, with the reason why any is `refused`."""
    treebanks, rows = (as_treebank(gold), as_treebank(system)), []
    for query in queries:
        try:
            check_labels(query, contents, f"the trees of {model}")
        except UserError as error:
            rows.append({"query": query.name, "refused": str(error)})
            continue
        alone = {"": [query]}
        hits = [one.search(query, quiet=True).table.assign(context="", variant="") for one in treebanks]
        rows.append(query_scores(paired(gold, system, hits), alone).iloc[0].to_dict() | {"refused": ""})
    table = pd.DataFrame(rows, columns=["query", *_COUNTS, "refused"])
    scores = with_shares(table.drop(columns="refused").astype(dict.fromkeys(_COUNTS, float)))
    return scores.astype(dict.fromkeys(_COUNTS, "Int64")).assign(refused=table.refused)


def pooled(scores: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Several tables of `query_scores` as one."""
    table = pd.concat(scores) if scores else pd.DataFrame(columns=["context", "query", *_COUNTS])
    return with_shares(table.groupby(["context", "query"], sort=False)[_COUNTS].sum().astype(int)).reset_index()


def with_shares(counts: pd.DataFrame) -> pd.DataFrame:
    """Precision, recall and F1 from `gold`, `system` and `match`; and F1 from `verb_match`."""
    columns = shares(counts)
    for prefix in ("", "verb_"):
        # F1 is 2J / (1 + J), where J is the share of matches among all hits of either side.
        match = counts[f"{prefix}match"]
        either = (counts.gold + counts.system - match).replace(0, np.nan)
        ends = zip(("f1", "f1_low", "f1_high"), (match / either, *wilson(match / either, either)), strict=True)
        columns |= {f"{prefix}{name}": 200 * share / (1 + share) for name, share in ends}
    return counts.assign(**columns)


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


CAUSES = DIVISION, EDGES, TAG, LABEL, INSIDE = ("division", "edges", "tag", "label", "inside")


def causes(hits: pd.DataFrame, gold: Sequence[Bracketing], system: Sequence[Bracketing]) -> pd.DataFrame:
    """How many misses of each query have each cause, from `paired_hits`.

    Where the parser has a hit on the same verb, only the clause's ends are wrong: by the `division` into main clauses
    if the two sides cut that clause's text differently, and else by its `edges`. Where it has none, the cause is a
    wrong `tag` on a word that the query matched; else another `label` on the clause round the verb; else what is
    `inside` the clause, such as its subject.
    """
    row, starts = joined(system), [0, *accumulate(map(len, system))]
    gaps, misses = places(joined(gold)), hits[hits.kind == "miss"]
    cuts = [{gaps[at] for at in accumulate(map(len, side))} for side in (gold, system)]
    different, found = cuts[0] ^ cuts[1], []
    for hit in misses.itertuples():
        sentence = gold[hit.number]
        if hit.same_verb:
            found.append(DIVISION if different.intersection(range(hit.first, hit.last + 1)) else EDGES)
        elif any(sentence.tags[at] != row.tags[hit.offset + at] for at in matched_words(sentence, hit.matched_nodes)):
            found.append(TAG)
        else:
            at = hit.offset + (hit.verb_at if hit.verb_at >= 0 else hit.start)
            number = bisect_right(starts, at) - 1
            same = _clauses_round(sentence, at - hit.offset) == _clauses_round(system[number], at - starts[number])
            found.append(INSIDE if same else LABEL)
    table = pd.crosstab(misses["query"], pd.Series(found, misses.index, dtype=str))
    return table.reindex(columns=list(CAUSES), fill_value=0).rename_axis(index="query", columns=None).reset_index()


def matched_words(sentence: Bracketing, matched_nodes: str) -> list[int]:
    """The places of the words that are matched, or whose tags are. Nodes and words are numbered alike."""
    matched, found, number, at = set(map(int, matched_nodes.split())), [], 0, 0
    for node in sentence.tree().top.walk():
        if node.word and at < len(sentence):
            if not is_empty(node.label, node.word):
                found += [at] if matched & {number, number + 1} else []
                at += 1
            number += 1
        number += 1
    return found


def _clauses_round(sentence: Bracketing, word: int) -> list[str]:
    """The label of the smallest clause that holds the word, after that of a direct question that holds the clause."""
    above = [label for start, stop, label in sentence.spans if start <= word < stop and category(label) in ("IP", "CP")]
    return [label for label in above[-2:-1] if label.startswith("CP-QUE-MAT")] + above[-1:]
