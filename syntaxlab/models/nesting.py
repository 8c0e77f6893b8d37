"""Which phrases and tags seldom go together in a treebank.

A span's score knows nothing of its neighbours, so the likeliest brackets alone often leave a preposition without its
phrase, or a clause with two subjects. These costs steer the choice. They ignore order, and so favour no word order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import log

import numpy as np
from numpy.typing import NDArray

from syntaxlab.penn.bracketing import Bracketing, families

TOP = "(top)"  # the parent of what no phrase covers; no label has brackets
_LEAST = 5  # a lower cost is not kept


def nesting_costs(sentences: Iterable[Bracketing]) -> list[str]:
    """Lines of `PARENT CHILD COST` and `PARENT CHILD SISTER COST`.

    A cost is ten times the logarithm of how much rarer than by chance that is, with one added to both counts.
    """
    found = (family for sentence in sentences for family in families(sentence, top=TOP))
    kinds = Counter((parent, *sorted(phrases + tags)) for parent, phrases, tags in found)
    parents, anywhere, pairs = Counter[str](), Counter[str](), Counter[tuple[str, ...]]()
    under, with_one = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for (parent, *children), times in kinds.items():
        parents[parent] += times
        for child in children:
            anywhere[child] += times
            under[parent][child] += times
        with_one[parent].update(dict.fromkeys(children, times))
        pairs.update({(parent, *pair): times for pair in combinations(children, 2)})

    def chances() -> Iterator[tuple[tuple[str, ...], int, float]]:
        for parent, own in with_one.items():
            share = under[parent].total() / anywhere.total()
            yield from (((parent, child), under[parent][child], share * times) for child, times in anywhere.items())
            for a, b in combinations_with_replacement(sorted(own), 2) if parent != TOP else ():
                yield (parent, a, b), pairs[parent, a, b], own[a] * own[b] / parents[parent]

    costs = ((names, round(10 * log((expected + 1) / (seen + 1)))) for names, seen, expected in chances())
    return sorted(" ".join([*names, str(cost)]) for names, cost in costs if cost >= _LEAST)


def cost_table(lines: Sequence[str], numbers: dict[str, int], parents: int) -> NDArray[np.uint8]:
    """By parent, child and sister. A child's own cost is that with the sister TOP."""
    table = np.zeros((parents, len(numbers), len(numbers)), np.uint8)
    for line in lines:
        *names, cost = line.split(" ")
        parent, child, sister = (numbers[name] for name in [*names, TOP][:3])
        table[parent, child, sister] = table[parent, sister, child] = min(int(cost), 255)
    return table
