"""Measures beyond the paper's 15. All are of the tree without its punctuation, whose places are not counted."""

import math
from collections.abc import Iterable
from itertools import accumulate, compress

import pandas as pd

from syntaxlab.dependency.trees import PUNCT, Tree
from syntaxlab.metrics.arrangement import Arrangements
from syntaxlab.names import BASELINES, MAX_WORDS, MORE_METRICS


def without_punctuation(tree: Tree) -> Tree:
    """A valid tree without its `punct` words. A word under one moves up to the next head; the root always stays."""
    old = [0, *map(int, tree.heads)]
    stays = [True, *(not head or relation not in PUNCT for head, relation in zip(old[1:], tree.relations, strict=True))]
    places, heads = list(accumulate(stays, initial=-1))[1:], []
    for head in compress(old[1:], stays[1:]):
        while not stays[head]:
            head = old[head]
        heads.append(places[head])
    forms, tags, relations = (tuple(compress(tree.column(name), stays[1:])) for name in ("forms", "tags", "relations"))
    return Tree(sent_id=tree.sent_id, heads=heads, relations=relations, forms=forms, tags=tags, place=tree.place)


def more_metrics(trees: Iterable[Tree]) -> pd.DataFrame:
    """A row for each valid tree, with the columns of `MORE_METRICS` and their baselines."""
    arrangements = Arrangements()
    rows = [_row(list(without_punctuation(tree).heads), arrangements) for tree in trees]
    return pd.DataFrame(rows, columns=[*MORE_METRICS, *BASELINES], dtype=float)


def _row(heads: list[int], arrangements: Arrangements) -> dict[str, float]:
    arcs = len(heads) - 1
    if not arcs:
        return {}
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    order, depths = list(children[0]), {children[0][0]: 0}
    for word in order:
        order += children[word]
        depths |= dict.fromkeys(children[word], depths[word] + 1)
    distances = [abs(word - head) for word, head in enumerate(heads, 1) if head]
    shape, found, chance = arrangements.shape(children, order), sum(distances), (len(heads) ** 2 - 1) / 3
    least = arrangements.minimum(shape) if len(heads) <= MAX_WORDS else math.nan  # it recurses once a word
    projective = arrangements.projective_minimum(shape)
    return {
        "omega": (chance - found) / (chance - least) if arcs > 1 else math.nan,
        "omega_projective": (chance - found) / (chance - projective) if arcs > 1 else math.nan,
        "hierarchical_distance": sum(depths.values()) / arcs,
        "adjacent_share": distances.count(1) / arcs,
        "mdd_words": found / arcs,
        "mdd_minimum": least / arcs,
        "mdd_projective": projective / arcs,
        "mdd_random": chance / arcs,
    }
