"""The trends of two corpora, compared (Chen et al., sections 6.2 to 6.4)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from syntaxlab.names import NO_TREND

OUTCOMES = ("same", "different", "incomparable")
_PAIR = ["corpus", "other"]
_COLUMNS = [*_PAIR, "metric", "length_bin", "trend", "other_trend", "outcome", "no_trend_in"]


def compare(votes: pd.DataFrame) -> pd.DataFrame:
    """Compare `vote`'s trends for each pair of corpora, cell by cell. One corpus gives no rows.

    `outcome` is "same" or "different" where both corpora have a trend, and else "incomparable";
    `no_trend_in` then says which lacks one: "corpus", "other" or "both".
    """
    pairs = []
    for first, second in combinations(votes.corpus.unique(), 2):
        sides = [votes.loc[votes.corpus == name, ["metric", "length_bin", "trend"]] for name in (first, second)]
        cells = pd.concat(sides)[["metric", "length_bin"]].drop_duplicates()
        pair = cells.merge(sides[0], how="left").merge(sides[1].rename(columns={"trend": "other_trend"}), how="left")
        pair = pair.fillna(NO_TREND).assign(corpus=first, other=second)
        flat, other_flat = pair.trend == NO_TREND, pair.other_trend == NO_TREND
        same = pair.trend == pair.other_trend
        pair["outcome"] = np.select([flat | other_flat, same], ["incomparable", "same"], "different")
        pair["no_trend_in"] = np.select([flat & other_flat, flat, other_flat], ["both", "corpus", "other"], "")
        pairs.append(pair[_COLUMNS])
    return pd.concat(pairs, ignore_index=True) if pairs else pd.DataFrame(columns=_COLUMNS)


def count_outcomes(comparison: pd.DataFrame, *, by: Sequence[str] = ()) -> pd.DataFrame:
    """Count `compare`'s outcomes for each pair of corpora: overall, or `by` metric or length_bin.

    The last three columns split the incomparable cells by which corpus has no trend.
    """
    marks = {outcome: comparison.outcome == outcome for outcome in OUTCOMES}
    marks |= {f"no_trend_in_{side}": comparison.no_trend_in == side for side in ("corpus", "other", "both")}
    keys = [*_PAIR, *([by] if isinstance(by, str) else by)]
    return comparison[keys].assign(**marks).groupby(keys, sort=False).sum().reset_index()
