"""The points and intervals of trend lines."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from syntaxlab.dates import decimal_years
from syntaxlab.tables import in_corpus_order
from syntaxlab.trends.rows import metric_columns

_RESAMPLES = 1000
_BLOCKS = 10  # resamples are drawn a block at a time, to bound memory


def period_means(
    table: pd.DataFrame, *, metrics: Sequence[str] | None = None, by_length: bool = True, seed: int = 0
) -> pd.DataFrame:
    """The mean of each metric for each corpus, length bin and period, with its 95% interval.

    A sentence counts once, with the mean of its parsers. The interval is a percentile bootstrap that
    resamples whole documents, so a period with one document has none. `year` is the mean date.
    """
    metrics = list(metrics or metric_columns(table))
    keys = ["corpus", "length_bin", "period"] if by_length else ["corpus", "period"]
    rows = table[[*keys, "document", "sent_id"]].assign(_year=decimal_years(table.date))
    values = table[metrics].astype(float).assign(_year=rows._year)
    sentences = values.groupby([rows[name] for name in (*keys, "document", "sent_id")]).mean()
    by_document = sentences.groupby([*keys, "document"])
    sums, counts = by_document.sum(), by_document.count()

    results = []
    for key, members in sums.groupby(keys).indices.items():
        total, number = sums.to_numpy()[members], counts.to_numpy()[members]
        with np.errstate(invalid="ignore"):
            means = total.sum(axis=0) / number.sum(axis=0)
            resampled = _resampled_means(total, number, seed)
        for i, metric in enumerate(metrics):
            documents = int((number[:, i] > 0).sum())
            low, high = np.nanquantile(resampled[:, i], [0.025, 0.975]) if documents > 1 else (np.nan, np.nan)
            results.append((*key, metric, means[-1], means[i], low, high, number[:, i].sum(), documents))
    columns = [*keys, "metric", "year", "mean", "low", "high", "sentences", "documents"]
    return in_corpus_order(pd.DataFrame(results, columns=columns), table)


def _resampled_means(sums: np.ndarray, counts: np.ndarray, seed: int) -> np.ndarray:
    """`scipy.stats.bootstrap` draws other resamples from a seed, which would move the bands of published figures."""
    generator, n = np.random.default_rng(seed), len(sums)
    draws = (generator.multinomial(n, np.full(n, 1 / n), _RESAMPLES // _BLOCKS).astype(float) for _ in range(_BLOCKS))
    return np.vstack([weights @ sums / (weights @ counts) for weights in draws])
