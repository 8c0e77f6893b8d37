"""Why a parser's trees miss a query's hits."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import pandas as pd

from syntaxlab.evaluation.brackets import places
from syntaxlab.penn.bracketing import Bracketing, category
from syntaxlab.penn.segments import joined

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
        elif any(sentence.tags[at] != row.tags[hit.offset + at] for at in _matched_words(sentence, hit.matched_nodes)):
            found.append(TAG)
        else:
            at = hit.offset + (hit.verb_at if hit.verb_at >= 0 else hit.start)
            number = bisect_right(starts, at) - 1
            same = _clauses_round(sentence, at - hit.offset) == _clauses_round(system[number], at - starts[number])
            found.append(INSIDE if same else LABEL)
    table = pd.crosstab(misses["query"], pd.Series(found, misses.index, dtype=str))
    return table.reindex(columns=list(CAUSES), fill_value=0).rename_axis(index="query", columns=None).reset_index()


def _matched_words(sentence: Bracketing, matched_nodes: str) -> list[int]:
    """The places of the words that are matched, or whose tags are. Nodes and words are numbered alike."""
    matched, found, number, at = set(map(int, matched_nodes.split())), [], 0, 0
    for node in sentence.tree().top.walk():
        if node.word and at < len(sentence):
            found += [at] if matched & {number, number + 1} else []
            at, number = at + 1, number + 1
        number += 1
    return found


def _clauses_round(sentence: Bracketing, word: int) -> list[str]:
    """The label of the smallest clause that holds the word, after that of a direct question that holds the clause."""
    above = [label for start, stop, label in sentence.spans if start <= word < stop and category(label) in ("IP", "CP")]
    return [label for label in above[-2:-1] if label.startswith("CP-QUE-MAT")] + above[-1:]
