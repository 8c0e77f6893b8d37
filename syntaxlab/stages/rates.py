"""From tokens to rates. Nothing here knows which kind of tree the tokens came from."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from syntaxlab import trends
from syntaxlab.tables import stacked


class Rates:
    """`tokens` has each token's `corpus`, `context`, `year` and `author`, and whether it is the `new` variant."""

    def __init__(self, tokens: pd.DataFrame, *, corpora: list[str], period_width: int, slope_margin: float) -> None:
        self.tokens, self.corpora, self._width, self._margin = tokens, corpora, period_width, slope_margin

    def shares(self) -> pd.DataFrame:
        """`trends.binned_shares` for each corpus."""
        return self._each(partial(trends.binned_shares, width=self._width))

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
