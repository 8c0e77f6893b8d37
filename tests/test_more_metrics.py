import random
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntaxlab.cli import main
from syntaxlab.metrics import METRICS, MORE_METRICS, measure
from syntaxlab.metrics.more import more_metrics, without_punctuation
from tests.helpers import EXAMPLE, conllu, head_lists, tree


def totals(heads):
    row = more_metrics([tree(heads)]).iloc[0] * (len(heads) - 1)
    return pytest.approx((row.mdd_minimum, row.mdd_projective, row.mdd_random))


@given(st.integers(2, 6).flatmap(head_lists))
def test_baselines_equal_brute_force_over_all_orders(heads):
    every, projective = [], []
    for order in permutations(range(1, len(heads) + 1)):
        place = [0, *order]
        arcs = [sorted((place[word], place[head])) for word, head in enumerate(heads, 1)]
        every.append(sum(right - left for left, right in arcs if left))
        if not any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2)):
            projective.append(every[-1])
    assert (min(every), min(projective), np.mean(every)) == totals(heads)


def least_by_subsets(heads):
    """An order's total is the sum, over its prefixes, of the arcs that leave the prefix."""
    subsets = np.arange(1 << len(heads))
    cut = sum((subsets >> word ^ subsets >> (head - 1)) & 1 for word, head in enumerate(heads) if head)
    best, sizes = np.zeros(len(subsets), int), np.bitwise_count(subsets)
    for size in range(1, len(heads) + 1):
        own = subsets[sizes == size]
        options = [np.where(own >> word & 1, best[own ^ 1 << word], 10**6) for word in range(len(heads))]
        best[own] = cut[own] + np.min(options, axis=0)
    return best[-1]


def test_the_minimum_is_exact_where_the_best_order_has_crossings():
    """That needs three large subtrees under one word, and so trees too large to try all orders of."""
    chance, beats_projective = random.Random(0), 0
    for number in range(24):
        heads = [0, 1][: 1 + number % 2]
        for _ in range(3):
            start = len(heads) + 1
            heads += [1, *(chance.randint(start, start + (number > 8) * i) for i in range(4))]
        if number % 3 == 0:
            heads = [0, *(chance.randint(1, i) for i in range(1, 14))]
        row = more_metrics([tree(heads)]).iloc[0] * (len(heads) - 1)
        assert row.mdd_minimum == pytest.approx(least_by_subsets(heads))
        beats_projective += row.mdd_minimum < row.mdd_projective - 0.5
    assert beats_projective


def test_the_papers_example():
    row = measure([EXAMPLE], more=True).table.iloc[0]
    assert (row.mdd_words, row.mdd_minimum, row.mdd_random) == pytest.approx((13 / 5, 6 / 5, 7 / 3))
    assert row.omega == pytest.approx((35 / 3 - 13) / (35 / 3 - 6))
    assert (row.hierarchical_distance, row.adjacent_share) == (7 / 5, 2 / 5)


def test_they_ignore_punctuation_and_are_missing_where_undefined():
    table = more_metrics([tree([0, 1, 2]), tree([0, 1, 2, 1, 3], punct=[2, 4]), tree([0, 1]), tree([0, 1], punct=[2])])
    assert table.iloc[0].equals(table.iloc[1])
    assert (table.omega[0], table.omega.isna().tolist(), table.iloc[3].isna().all()) == (1, [0, 0, 1, 1], True)
    assert without_punctuation(tree([0, 1], punct=[1, 2])).heads == [0]


@pytest.mark.parametrize("heads", [list(range(500)), [0] + [1] * 499])
def test_the_longest_trees(heads):
    assert more_metrics([tree(heads)]).mdd_minimum[0] * 499 == pytest.approx(499 if heads[-1] > 1 else 500**2 // 4)


def test_they_are_off_unless_asked_for(tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(("a", [2, 0, 2])))
    assert list(measure([EXAMPLE]).table) == ["sent_id", "length", *METRICS]
    assert main(["measure", str(tmp_path / "a.conllu"), "--more", "--out", str(tmp_path / "m.csv")]) == 0
    assert set(MORE_METRICS) < set(pd.read_csv(tmp_path / "m.csv"))
