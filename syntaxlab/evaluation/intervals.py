"""Intervals for scores that are made of sums over sentences."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats


def intervals(counts: pd.DataFrame, scores: Callable[[pd.DataFrame], dict], *, seed: int) -> dict[str, float]:
    """`NAME_low` and `NAME_high` for each score: its 95% interval. `scores` gets the column sums of 1,000 resamples."""
    values = counts.to_numpy(float)
    sums = values  # a single row is its own resample, and scipy refuses it
    if len(values) > 1:
        options = {"n_resamples": 1000, "batch": 10, "vectorized": False, "method": "percentile", "rng": seed}
        found = stats.bootstrap([np.arange(len(values))], lambda rows: values[rows].sum(axis=0), **options)
        sums = found.bootstrap_distribution.T
    drawn = scores(pd.DataFrame(sums, columns=counts.columns))
    ends = {"low": 0.025, "high": 0.975}
    return {f"{name}_{end}": drawn[name].quantile(share) for name in drawn for end, share in ends.items()}
