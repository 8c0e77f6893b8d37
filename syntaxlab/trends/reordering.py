"""Mann and Kendall's S of one series in many orders. scipy would sort the values anew for each."""

import numpy as np
from numba import njit

from syntaxlab.trends.measurements import Codes


@njit(cache=True)
def rising_less_falling(ranks: Codes, distinct: int, starts: Codes, order: Codes) -> int:
    """S, when the runs that begin at `starts` are put in this `order`. It counts earlier ranks in a Fenwick tree."""
    tree, equal, seen, total = np.zeros(distinct + 1, np.int64), np.zeros(distinct, np.int64), 0, 0
    for run in order:
        for rank in ranks[starts[run] : starts[run + 1]]:
            lower, at = 0, rank
            while at:
                lower, at = lower + tree[at], at & (at - 1)
            total += 2 * lower + equal[rank] - seen
            equal[rank] += 1
            seen, at = seen + 1, rank + 1
            while at <= distinct:
                tree[at] += 1
                at += at & -at
    return total
