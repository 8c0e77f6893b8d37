"""From trees to a table of metrics, with an account of the trees that could not be measured."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any

import numba
import numpy as np
import pandas as pd

from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.metrics import kernels
from syntaxlab.metrics.custom import Metric, check_names, custom_columns
from syntaxlab.metrics.edit_distance import ENGINES
from syntaxlab.metrics.random_trees import random_forest
from syntaxlab.metrics.trees import FAULTS, Forest, Ints, Tree, find_faults, flatten
from syntaxlab.names import MAX_WORDS, METRICS

ONE_WORD = "one word"
Problem = tuple[str, str, bool, str]
PROBLEM_COLUMNS = ["sent_id", "problem", "left_out", "place"]

_BATCH = 2000
_COUNTS = (
    *("root_distance", "height", "height_dependency", "tree_degree", "leaves", "crossings"),
    *("head_final_distance", "random_tree_distance"),
)


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """What `measure` found.

    `table` has `sent_id`, `length` and one column a metric. `problems` has a row for each sentence
    that was left out (`left_out`), or that was measured but has one word besides punctuation.
    """

    table: pd.DataFrame
    problems: pd.DataFrame

    def summary(self) -> str:
        """The counts in words, with the first sentence of each kind of problem."""
        lines = [f"Measured {count_of(len(self.table), 'tree')}."]
        for problem, rows in self.problems.groupby("problem", sort=False):
            first = rows.iloc[0]
            fate = "left out" if first.left_out else "kept, without the metrics that need two words"
            where = f"{first.sent_id} ({first.place})" if first.place else first.sent_id
            lines.append(f"{problem}: {count_of(rows.sent_id.nunique(), 'sentence')} {fate}. The first is {where}.")
        return "\n".join(lines)


def measure(
    trees: Iterable[Tree],
    *,
    seed: int = 0,
    extra: Sequence[Metric] = (),
    engine: str = "numba",
    max_words: int = MAX_WORDS,
    threads: int | None = None,
) -> Measurement:
    """Compute the 15 metrics, and each function in `extra`, for every valid tree.

    A tree with a cycle, several roots or more than `max_words` words is left out and listed in the
    result's `problems`. `engine` ("numba" or "zss") computes the distance to the random tree, which
    `seed` and the sentence's id determine. All cores are used unless `threads` says otherwise.
    """
    if engine not in ENGINES:
        raise UserError(f'There is no tree distance engine "{engine}". {suggest(engine, ENGINES)}')
    check_names(extra)
    threads = threads or numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    source = iter(trees)
    jobs: deque[tuple[list[Tree], Future]] = deque()
    parts: list[dict[str, Any]] = []
    problems: list[Problem] = []

    def collect() -> None:
        batch, job = jobs.popleft()
        columns, valid, found = job.result()
        parts.append(columns | custom_columns(compress(batch, valid), extra))
        problems.extend(found)

    # The kernels release the interpreter's lock, so they run while the next batch is being read.
    with ThreadPoolExecutor(threads) as pool:
        while True:
            batch = list(islice(source, _BATCH))
            jobs.append((batch, pool.submit(_measure_batch, batch, seed, ENGINES[engine], max_words)))
            if len(jobs) >= 2 * threads - 1:
                collect()
            if len(batch) < _BATCH:
                break
        while jobs:
            collect()
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    for name in _COUNTS:
        missing = np.isnan(columns[name])
        columns[name] = pd.arrays.IntegerArray(np.where(missing, 0, columns[name]).astype(np.int64), missing)
    table = pd.DataFrame(columns, copy=False)
    listed = pd.DataFrame(problems, columns=PROBLEM_COLUMNS).astype({"left_out": bool})
    return Measurement(table=table, problems=listed)


def _measure_batch(
    trees: list[Tree], seed: int, distances: Callable[[Forest, Forest], Ints], max_words: int
) -> tuple[dict[str, Any], kernels.Flags, list[Problem]]:
    heads, punct, offsets = flatten(trees)
    lengths = np.diff(offsets)
    reasons = np.array(FAULTS, object)[find_faults(heads, offsets)]
    reasons[lengths > max_words] = f"over {max_words} words"
    reasons[lengths == 0] = "no words"
    valid = reasons == ""

    kept = np.repeat(valid, lengths)
    forest = Forest(heads[kept], np.concatenate([[0], np.cumsum(lengths[valid])]))
    sent_ids = [tree.sent_id for tree in compress(trees, valid)]
    rows = kernels.tree_metrics(forest.heads, punct[kept], forest.order, forest.offsets)
    values: dict[str, Any] = dict(zip(kernels.COLUMNS, rows.T, strict=True))
    values["random_tree_distance"] = distances(forest, random_forest(sent_ids, forest.offsets, seed=seed))

    reasons[np.flatnonzero(valid)[np.isnan(values["mdd"])]] = ONE_WORD
    problems = [(trees[i].sent_id, reasons[i], not valid[i], trees[i].place) for i in np.flatnonzero(reasons)]
    columns = {"sent_id": np.array(sent_ids, object), "length": lengths[valid]}
    return columns | {name: values[name] for name in METRICS}, valid, problems
