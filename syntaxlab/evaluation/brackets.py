"""Scores of bracketed trees: evalb's, tagging accuracy, and function tags on matching brackets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
import pandas as pd

from syntaxlab.names import PUNCTUATION_TAGS
from syntaxlab.penn.bracketing import Bracketing, category, function_tags

Pairs = Iterable[tuple[Bracketing, Bracketing]]  # gold and system, over the same words


def places(gold: Bracketing) -> list[int]:
    """For each gap between words, how many words before it are no punctuation by their gold tags."""
    return [0, *accumulate(tag not in PUNCTUATION_TAGS for tag in gold.tags)]


def _brackets(sentence: Bracketing, gaps: Sequence[int]) -> dict[tuple[str, int, int], list[list[str]]]:
    """The function tags of each bracket that holds more than punctuation."""
    found: dict[tuple[str, int, int], list[list[str]]] = {}
    for start, stop, label in sentence.spans:
        if gaps[start] < gaps[stop]:
            found.setdefault((category(label), gaps[start], gaps[stop]), []).append(function_tags(label))
    return found


def count_brackets(pairs: Pairs) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each sentence its `gold`, `system` and `match`ing brackets, `words` and words `tagged` right; and the
    first three for each function tag, on the brackets that match (Gabbard et al. 2006)."""
    rows = []
    tags: dict[str, Counter[str]] = {side: Counter() for side in ("gold", "system", "match")}
    for gold, system in pairs:
        gaps, match = places(gold), 0
        wanted, found = _brackets(gold, gaps), _brackets(system, gaps)
        for key in wanted.keys() & found.keys():
            # Of equal brackets, such as NP-SBJ over NP, those with equal function tags pair first.
            left = sorted(wanted[key], key=lambda own: (own not in found[key], own))
            right = sorted(found[key], key=lambda own: (own not in wanted[key], own))
            for one, other in zip(left, right, strict=False):
                match += 1
                for side, own in (("gold", one), ("system", other), ("match", set(one) & set(other))):
                    tags[side].update(set(own))
        tagged = sum(a == b for a, b in zip(gold.tags, system.tags, strict=True))
        rows.append((sum(map(len, wanted.values())), sum(map(len, found.values())), match, len(gold), tagged))
    by_tag = pd.DataFrame(tags, columns=list(tags)).fillna(0).astype(int).sort_index()
    by_tag = by_tag.sort_values("gold", ascending=False, kind="stable")
    return pd.DataFrame(rows, columns=[*tags, "words", "tagged"]), by_tag


def shares(counts: "pd.DataFrame | pd.Series") -> dict[str, "pd.Series | float"]:
    """Precision, recall and F1 in percent from `gold`, `system` and `match`; missing where nothing was counted."""
    match, gold, system = (counts[key] * np.float64(1) for key in ("match", "gold", "system"))
    with np.errstate(invalid="ignore"):
        found = {"precision": 100 * match / system, "recall": 100 * match / gold, "f1": 200 * match / (gold + system)}
        return found | ({"pos": 100.0 * counts["tagged"] / counts["words"]} if "words" in counts else {})


def confusions(pairs: Pairs) -> pd.DataFrame:
    """Each wrong tag for each gold tag, the commonest first, with the word that it befalls most."""
    words = (row for gold, system in pairs for row in zip(gold.tags, system.tags, gold.words, strict=True))
    wrong = [row for row in words if row[0] != row[1]]
    groups = pd.DataFrame(wrong, columns=["gold", "system", "word"]).groupby(["gold", "system"]).word
    table = groups.agg(times="size", commonest_word=lambda words: Counter(words).most_common(1)[0][0])
    return table.sort_values("times", ascending=False, kind="stable").reset_index()
