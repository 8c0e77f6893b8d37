"""Scores of empty categories, after Johnson (2002): one is right if the gold tree has the same at the same place."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from syntaxlab.evaluation.brackets import Pairs, places, shares
from syntaxlab.penn.bracketing import Bracketing, category, function_tags
from syntaxlab.penn.empties import TRACE, as_node, is_operator, without_indices

_GROUPS = SUBJECTS, COMPLEMENTIZERS, OPERATORS, TRACES, BOUND, OTHERS = (
    "empty subjects",
    "complementizers",
    "operators",
    "traces",
    "traces with their antecedent",
    "others",
)


def empty_scores(pairs: Pairs) -> pd.DataFrame:
    """A row for each `kind`. The same means the same category and leaf, such as NP and *con*, between the same words,
    punctuation aside; and for a subject, that it is one. An antecedent must have the same category and words."""
    totals = {side: Counter[str]() for side in ("gold", "system", "match")}
    for gold, system in pairs:
        wanted, found = (Counter(_items(one, places(gold))) if one.empties else Counter() for one in (gold, system))
        for side, own in (("gold", wanted), ("system", found), ("match", wanted & found)):
            totals[side].update(item[0] for item in own.elements())
    counts = pd.DataFrame({"kind": _GROUPS} | {side: [own[kind] for kind in _GROUPS] for side, own in totals.items()})
    return counts.assign(**shares(counts))


def _items(sentence: Bracketing, gaps: Sequence[int]) -> Iterator[tuple]:
    leaves = [(gaps[at], node) for _, at, text in sentence.empties for node in as_node(text).walk() if node.word]
    spans = ((index, sentence.spans[number]) for number, index in sentence.indices)
    antecedents = {str(index): (category(label), gaps[start], gaps[stop]) for index, (start, stop, label) in spans}
    antecedents |= {node.label.rpartition("-")[2]: (category(node.label), at, at) for at, node in leaves}
    for at, node in leaves:
        kind, word = category(node.label), without_indices(node.word or "")
        if word == TRACE:
            yield TRACES, at, kind
            yield BOUND, at, kind, antecedents.get(str(node.word).rpartition("-")[2])
        elif "SBJ" in function_tags(node.label):
            yield SUBJECTS, at, kind, word
        else:
            yield COMPLEMENTIZERS if kind == "C" else OPERATORS if is_operator(kind) else OTHERS, at, kind, word
