"""A variant's rate in plain sentences, and its tokens as examples, for either kind of tree."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.names import CHANGES, NO_TREND
from syntaxlab.report import findings as words
from syntaxlab.report.findings import UNCHANGED, Finding, rounded
from syntaxlab.stages.rates import Rates
from syntaxlab.views.tokens import concordance

_NEGLIGIBLE = 1  # log-odds over the whole span: from 50% to 73%, or from 2% to 5%


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 or 0.98 < share < 1 else f"{share:.0%}"


def rate_finding(rates: Rates, row: Any, shares: pd.DataFrame, *, subject: str, noun: str, anchor: str) -> Finding:
    """From a row of `rates.pooled.findings`, and its `shares`. `noun` says what a token is.

    The gist has the shares that were found, because a curve's ends can be far from them.
    """
    pooled, span = rates.pooled, (shares.mean_year.max() - shares.mean_year.min()) / 100
    kind = words.kind_of(row, negligible=row.ruled_out * span <= _NEGLIGIBLE)
    gist = f"The share is {at_the_ends(shares, lambda one: f'{percent(one.share)} ({one.new:,} of {one.tokens:,})')}."
    details = [f"In all, {row.new:,} of {count_of(row.tokens, noun)} have it, by {count_of(row.authors, 'author')}."]
    if row.reason:
        gist = f"The reason is: {row.reason}. {gist}"
        return Finding(kind=kind, headline=f"{subject} cannot be tested.", gist=gist, anchor=anchor, details=details)
    details = [f"The slope is {words.interval(row)} log-odds a century.", *words.adjustment(row), *details]
    if row.finding == CHANGES:
        gist += f" {words.sureness(row.q)}"
        details.insert(
            -1, f"The curve surely {row.moves}." if row.moves else "The data cannot say when the change ran."
        )
    elif row.finding == NO_TREND:
        limit = f"a change of more than {rounded(row.ruled_out)} log-odds a century"
        gist += f" The data rule out {limit}." if kind == UNCHANGED else f" The data rule out only {limit}."
    tried = pooled.confounds[(pooled.confounds.corpus == row.corpus) & (pooled.confounds.context == row.context)]
    checks = [] if row.finding == NO_TREND else [words.confound_check(tried, has_metadata=pooled.has_metadata)]
    headline = f"{subject} {words.predicate(row)}."
    return Finding(kind=kind, headline=headline, gist=gist, anchor=anchor, details=details, checks=checks)


def at_the_ends(periods: pd.DataFrame, value: Callable[[Any], str]) -> str:
    """The values of the first and the last period."""
    ends = (f"{value(row)} in the period from {row.period}" for row in periods.iloc[[0, -1]].itertuples())
    return ", and ".join(dict.fromkeys(ends))


def lines_of(tokens: pd.DataFrame) -> str:
    """A concordance from the earliest token to the latest."""
    return concordance(tokens.sort_values("year", kind="stable"), most=8).data
