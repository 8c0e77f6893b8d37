"""Rates corrected for a parser's errors, by prediction-powered inference (Angelopoulos et al. 2023).

A table has a row for each parsed sentence, with its `period`, the parser's counts of the two variants in `new` and
`old`, and, for a random sample only, the corrected counts in `gold_new` and `gold_old`.
"""

from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.trends.rates import wilson

_COUNTS = ["new", "old", "gold_new", "gold_old"]
_RATES = np.linspace(0, 1, 2001)
_Z = 1.959964
# A small sample often has no error of the parser's. So that it is not taken for perfect, it gets this many more.
_PRIOR_ERRORS, _PRIOR_FLOOR = 2.0, 0.15


def corrected_rates(sentences: pd.DataFrame) -> pd.DataFrame:
    """For each period, the share of the new variant in three ways, the last two with 95% intervals.

    `parsed` is the parser's, `gold` the sample's alone, and `corrected` the parser's with its bias taken out.
    """
    if lacking := [name for name in ("period", *_COUNTS) if name not in sentences]:
        raise UserError(f'The table of sentences has no column "{lacking[0]}". It needs period, {", ".join(_COUNTS)}.')
    periods = sentences.groupby("period")[_COUNTS]
    rows = [{"period": period} | _estimate(own.to_numpy(float, na_value=np.nan)) for period, own in periods]
    ends = [f"{name}{end}" for name in ("gold", "corrected") for end in ("", "_low", "_high")]
    sizes = ["sentences", "sampled", "parsed_tokens", "gold_tokens"]
    return pd.DataFrame(rows, columns=["period", *sizes, "parsed", *ends])


def corrected_coverage(sentences: pd.DataFrame, *, size: int, draws: int = 1000, seed: int = 0) -> pd.DataFrame:
    """How often the intervals hold the true rate, and their mean width, where all sentences have gold counts.

    Each draw makes a corpus by resampling the sentences, and takes `size` of its sentences for the corrected sample.
    """
    chance = np.random.default_rng(seed)
    counts, periods = sentences[_COUNTS].to_numpy(float), sentences.period.to_numpy()
    totals = sentences.groupby("period")[["gold_new", "gold_old"]].sum()
    totals = totals[totals.sum(axis=1) > 0]
    truths, rows = totals.gold_new / totals.sum(axis=1), []
    for _ in range(draws):
        drawn = chance.integers(len(counts), size=len(counts))
        corpus = counts[drawn]
        corpus[size:, 2:] = np.nan
        for period, truth in truths.items():
            found = _estimate(corpus[periods[drawn] == period])
            ends = [(found.get(f"{name}_low", 0), found.get(f"{name}_high", 1)) for name in ("corrected", "gold")]
            covered = [low - 1e-9 <= truth <= high + 1e-9 for low, high in ends]
            rows.append((period, *covered, *(high - low for low, high in ends)))
    table = pd.DataFrame(rows, columns=["period", "coverage", "gold_coverage", "width", "gold_width"])
    means = 100 * table.groupby("period").mean()
    return pd.DataFrame({"tokens": totals.sum(axis=1).astype(int), "rate": 100 * truths}).join(means).reset_index()


def _estimate(counts: Any) -> dict[str, float]:
    sample = counts[~np.isnan(counts[:, 2])]
    parsed, gold = counts[:, :2].sum(0), sample[:, 2:].sum(0)
    found: dict[str, float] = {"sentences": len(counts), "sampled": len(sample)}
    found |= {"parsed_tokens": int(parsed.sum()), "gold_tokens": int(gold.sum())}
    if parsed.sum():
        found["parsed"] = parsed[0] / parsed.sum()
    if not gold.sum():
        return found
    found["gold"] = gold[0] / gold.sum()
    found["gold_low"], found["gold_high"] = wilson(found["gold"], gold.sum())
    errors = sample[:, 2:] - sample[:, :2]
    mean = np.maximum(parsed / len(counts) + errors.mean(0), 0)  # of each variant in a sentence
    if not mean.sum():
        return found
    # At the true rate r, (1 - r) new - r old has the mean 0. The interval holds each r for which that is plausible.
    weights, binomial = np.c_[1 - _RATES, -_RATES], _RATES * (1 - _RATES)
    centred = errors - errors.mean(0)
    squares = ((weights @ (centred.T @ centred)) * weights).sum(1) + _PRIOR_ERRORS * binomial + _PRIOR_FLOOR
    variance = mean.sum() * binomial / len(counts) + (1 / len(sample) - 1 / len(counts)) * squares / len(sample)
    rate = mean[0] / mean.sum()
    plausible = np.r_[rate, _RATES[np.abs(weights @ mean) <= _Z * np.sqrt(variance)]]
    return found | {"corrected": rate, "corrected_low": plausible.min(), "corrected_high": plausible.max()}
