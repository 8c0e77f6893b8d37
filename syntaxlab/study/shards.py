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


def map_shards(
    function: Callable[[pd.DataFrame], pd.DataFrame],
    shards: Sequence[pd.DataFrame],
    *,
    folder: Path,
    recipe: object,
    label: str,
) -> list[pd.DataFrame]:
    """`function`'s result for each shard, from `folder` where it is there already.

    A shard's index is no part of its hash, so the function must not use it. `recipe` is JSON data.
    """
    results, reused = [], 0
    layout = "{desc}: {percentage:3.0f}%|{bar:20}| {n_fmt}/{total_fmt} shards [{elapsed}<{remaining}{postfix}]"
    # A text bar on stdout shows alike in JupyterLab and, through papermill, in the terminal.
    with tqdm(total=len(shards), desc=label, file=sys.stdout, mininterval=1, bar_format=layout) as progress:
        for shard in shards:
            content = json.dumps(recipe, sort_keys=True) + shard.to_json(orient="split", index=False)
            path = folder / f"{hashlib.sha256(content.encode()).hexdigest()}.parquet"
            try:
                results.append(pd.read_parquet(path))
                reused += 1
                progress.set_postfix_str(f"{reused} reused", refresh=False)
            except (OSError, pa.ArrowException):  # not there, or damaged
                write_parquet(function(shard), path)
                results.append(pd.read_parquet(path))  # so that fresh and reused results have the same types
            progress.update()
    return results
