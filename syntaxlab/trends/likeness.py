"""How much less a period's tokens prove for coming from few authors."""

import numpy as np
import pandas as pd
from scipy import special


def design_effects(units: pd.DataFrame) -> pd.Series:
    """For each period, how many of its observations are worth one independent one. With one author it is missing.

    `units` has a row for each `period` and author, with the `size` of the author's text and the `count` in it. The
    effect is the greater of two: what the period's own authors show, and what the likeness within authors in all
    periods gives for authors of these sizes. The first fails where one author has most of a period.
    """
    units = units[units["size"] > 0]
    periods, sizes = units.groupby("period"), units["size"]
    totals, authors = periods["size"].sum(), periods.size()
    shares = periods["count"].sum() / totals
    spreads = (shares * (1 - shares)).where(lambda spread: spread > 0)
    squares = (units["count"] - units.period.map(shares) * sizes) ** 2 / units.period.map(spreads)
    own = squares.groupby(units.period).sum() * authors / (authors - 1) / totals

    typical = (sizes**2).groupby(units.period).sum() / totals  # the size of the author of an average observation
    freedom, room = (authors - 1)[spreads.notna()].sum(), (totals - typical - authors + 1)[spreads.notna()].sum()
    likeness = 0.0
    if freedom and room > 0:  # by analysis of variance, raised as Student's t is for few authors
        doubt = (special.stdtrit(freedom, 0.975) / special.ndtri(0.975)) ** 2
        likeness = min(1, (max((squares / sizes).sum(), freedom) * doubt - freedom) / room)
    return np.maximum(own, 1 + (typical - 1) * likeness).where(authors > 1)
