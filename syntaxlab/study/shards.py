"""A heavy stage is one function mapped over shards of a table.

Each result is written atomically under a hash of the shard and of the recipe, which is everything
else that the result depends on. Reuse and resuming are therefore one and the same thing.
"""

import hashlib
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from syntaxlab.files import write_parquet


def split(table: pd.DataFrame, weights: pd.Series, *, size: int) -> list[pd.DataFrame]:
    """Consecutive rows in shards whose weights (characters, say, or words) sum to about `size`."""
    numbers = (np.cumsum(weights.to_numpy()) - weights.to_numpy()) // size
    return [shard for _, shard in table.groupby(numbers)]


Step = Callable[[pd.DataFrame], pd.DataFrame]


class Stored:
    """`function`, with its results kept in `folder`. `recipe` is JSON data.

    A shard's index is no part of its hash, so the function must not use it.
    """

    def __init__(self, function: Step, *, folder: Path, recipe: object) -> None:
        self._function, self._folder, self._recipe = function, folder, json.dumps(recipe, sort_keys=True)
        self.reused = 0

    def __call__(self, shard: pd.DataFrame) -> pd.DataFrame:
        content = self._recipe + shard.to_json(orient="split", index=False)
        path = self._folder / f"{hashlib.sha256(content.encode()).hexdigest()}.parquet"
        try:
            result = pd.read_parquet(path)
        except (OSError, pa.ArrowException):  # not there, or damaged
            write_parquet(self._function(shard), path)
            return pd.read_parquet(path)  # so that fresh and reused results have the same types
        self.reused += 1
        return result


def map_shards(
    function: Step, shards: Sequence[pd.DataFrame], *, folder: Path, recipe: object, label: str
) -> list[pd.DataFrame]:
    """`function`'s result for each shard, from `folder` where it is there already."""
    stored, results = Stored(function, folder=folder, recipe=recipe), []
    with progress_bar(label, len(shards)) as progress:
        for shard in shards:
            results.append(stored(shard))
            progress.set_postfix_str(f"{stored.reused} of {len(shards)} shards reused" * bool(stored.reused), False)
            progress.update()
    return results


def progress_bar(label: str, total: int) -> tqdm:
    """A text bar on stdout shows alike in JupyterLab and, through papermill, in the terminal."""
    layout = "{desc}: {percentage:3.0f}%|{bar:20}| [{elapsed}<{remaining}{postfix}]"
    return tqdm(total=total, desc=label, file=sys.stdout, mininterval=1, bar_format=layout)
