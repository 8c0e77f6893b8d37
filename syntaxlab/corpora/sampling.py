"""The sample balanced by length and period (Chen et al., section 3.2)."""

import hashlib
from collections.abc import Callable
from typing import Literal

import pandas as pd

CELL = ["corpus", "period", "length_bin"]


def draw_order(sent_ids: pd.Series, *, seed: int) -> pd.Series:
    """A random number for each sentence that depends on the seed and its id alone."""
    digests = (hashlib.blake2b(f"{seed}\t{name}".encode(), digest_size=7, person=b"sample") for name in sent_ids)
    return pd.Series([int.from_bytes(digest.digest()) for digest in digests], index=sent_ids.index, dtype="int64")


def balance(
    sentences: pd.DataFrame,
    *,
    cells: list[str],
    per_cell: int | Literal["all"],
    seed: int,
    accept: Callable[[pd.DataFrame], pd.Series],
) -> pd.Index:
    """The index of up to `per_cell` random sentences from each combination of the columns `cells`.

    A short cell gives what it has. "all" takes every sentence, in a cell or not. `accept` is a costly
    last filter: it is asked only about the sentences that are next in line for their cell, and the
    result is the same as if it had been applied to all of them first.
    """
    if sentences.empty:
        return sentences.index
    if per_cell == "all":
        return sentences.index[accept(sentences).to_numpy(bool)]
    queue = sentences.dropna(subset=cells)
    queue = queue.loc[draw_order(queue.sent_id, seed=seed).sort_values(kind="stable").index]
    cell = queue.groupby(cells).ngroup()
    asked, accepted = pd.Series(False, index=queue.index), pd.Series(False, index=queue.index)
    spare = 0
    while True:
        lacking = per_cell - accepted.groupby(cell).transform("sum")
        due = ~asked & (lacking > 0) & ((~asked).groupby(cell).cumsum() <= lacking + spare)
        if not due.any():
            return queue.index[accepted & (accepted.groupby(cell).cumsum() <= per_cell)].sort_values()
        rows = queue[due].sort_index()
        accepted[rows.index] = accept(rows).to_numpy(bool)
        asked |= due
        spare = 4 * spare + 10  # few rounds, even where most sentences are refused
