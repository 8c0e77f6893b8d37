"""From tokens to rates. Nothing here knows which kind of tree the tokens came from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from syntaxlab import trends
from syntaxlab.tables import stacked


class Rates:
    """`tokens` has each token's `corpus`, `context`, `year` and `author`, and whether it is the `new` variant."""

    def __init__(self, tokens: pd.DataFrame, *, corpora: list[str], slope_margin: float = 0.5, **periods: Any) -> None:
        self.tokens, self.corpora, self._margin, self._binning = tokens, corpora, slope_margin, periods

    def shares(self) -> pd.DataFrame:
        """`trends.binned_shares` for each corpus."""
        return self._each(partial(trends.binned_shares, **self._binning))

    def curves(self) -> pd.DataFrame:
        """`trends.logistic_curves` for each corpus."""
        return self._each(trends.logistic_curves)

    def slopes(self) -> pd.DataFrame:
        """`trends.logistic_slopes` for each corpus."""
        return self._each(trends.logistic_slopes)

    def constant_rate(self) -> pd.DataFrame:
        """`trends.constant_rate` for each corpus."""
        return self._each(partial(trends.constant_rate, margin=self._margin))

    def _each(self, function: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        return stacked({name: function(self.tokens[self.tokens.corpus == name]) for name in self.corpora}, "corpus")
