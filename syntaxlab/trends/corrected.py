"""The pooled test on counts that a review has corrected."""

import numpy as np
import pandas as pd

from syntaxlab.trends.pooled import Part, Row
from syntaxlab.trends.pooled_rates import PooledRates
from syntaxlab.trends.powered import Correction, growth_of, strata_in


def corrected_counts(sentences: pd.DataFrame) -> pd.DataFrame:
    """The sentences of `powered`'s table, in the periods that can be corrected, as `CorrectedRates` takes them.

    Each sampled sentence's error stands for those of the sentences that it was drawn from. The counts are then
    divided by the `inflation` of their variance, so that they weigh as much as they prove.
    """
    tables = []
    for _, own in sentences.groupby("period"):
        correction = Correction(strata_in(own))
        if not correction.is_possible:
            continue
        cells = own.groupby(own.get("stratum", own.period))
        weights = cells.gold_new.transform("size") / cells.gold_new.transform("count")
        new, old = (own[name] + (weights * (own[f"gold_{name}"] - own[name])).fillna(0) for name in ("new", "old"))
        total = correction.totals.sum()
        share = np.array([(correction.totals[0] + 1) / (total + 2)])
        inflation = 1 + (correction.variance(share) / (total * share * (1 - share)))[0]
        parsed = own.new + own.old
        expected = parsed + own.get("chance", 1) * (parsed == 0) * _share_missed(own, weights, total)
        counts = {"new": new, "tokens": new + old, "size": expected * total / expected.sum()}
        tables.append(own.assign(**{name: count / inflation for name, count in counts.items()}, inflation=inflation))
    return pd.concat(tables) if tables else sentences.head(0).assign(tokens=0.0, size=0.0, inflation=1.0)


def _share_missed(sentences: pd.DataFrame, weights: pd.Series, total: float) -> float:
    """Tokens for each unit of `chance`, among the sentences without a hit. It is never quite 0."""
    without = sentences[sentences.new + sentences.old == 0]
    missed = (weights * (without.gold_new + without.gold_old)).sum()
    return max(missed, 0.01 * total) / max(without.get("chance", pd.Series(1, without.index)).sum(), 1e-9)


class CorrectedRates(PooledRates):
    """`PooledRates` on the `corrected_counts` of sentences. Its `tokens` and `new` are estimates."""

    def __init__(self, sentences: pd.DataFrame, *, alpha: float) -> None:
        super().__init__(sentences.assign(new=True), alpha=alpha)
        self._rows = self._rows.assign(**{name: sentences[name].to_numpy(float) for name in ("new", "tokens", "size")})
        self._inflation = sentences.inflation.to_numpy()

    def _sizes(self, part: Part) -> Row:
        counts = self._rows[["tokens", "new"]].to_numpy()[part.rows].T @ self._inflation[part.rows]
        return {"tokens": round(counts[0]), "new": round(max(counts[1], 0)), "authors": part.series.authors}


def width_with_more(counts: pd.DataFrame, width: float) -> float:
    """How wide the slope's interval would be with 100 more sentences. Only the review's variance shrinks."""
    shares = counts.groupby("period").new.transform("sum") / counts.groupby("period").tokens.transform("sum")
    shares, inflation = shares.clip(0.01, 0.99), counts.inflation
    information = counts["size"] * shares * (1 - shares) * inflation / np.maximum(inflation - 1, 1e-9)
    centuries = (counts.year - np.average(counts.year, weights=information)) / 100
    part = min(1, 1 / (information @ centuries**2) / (width / 4) ** 2)
    return float(width * np.sqrt(1 - part * (1 - 1 / growth_of(counts))))
