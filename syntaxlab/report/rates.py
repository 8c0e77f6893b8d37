"""A variant's rate in plain sentences, and its tokens as examples, for either kind of tree."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.views.tokens import concordance, hit_html


def direction(slope: Any) -> str:
    """From a row of `trends.logistic_slopes`."""
    if slope.reason:
        return "cannot be tested"
    return "rises" if slope.low > 0 else "falls" if slope.high < 0 else "shows no clear trend"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 or 0.98 < share < 1 else f"{share:.0%}"


def finding(slope: Any, shares: pd.DataFrame, *, title: str, variant: str, noun: str) -> tuple[str, str, str]:
    """The headline, the course and the details for a row of `trends.logistic_slopes`. `noun` says what a token is.

    The course is that of the `shares` that were found, because a logistic curve's ends can be far from them.
    """
    course = f"The share is {at_the_ends(shares, lambda row: f'{percent(row.share)} ({row.new:,} of {row.tokens:,})')}."
    size = f"{slope.new:,} of {count_of(slope.tokens, noun)} have it, by {count_of(slope.authors, 'author')}."
    if slope.reason:
        return f"{title}: no curve can be fitted.", f"There are too few data: {slope.reason}. {course}", size
    steepness = f"{slope.slope:.2f} log-odds a century (95% interval {slope.low:.2f} to {slope.high:.2f})"
    steepness = re.sub(r"-(?=\d)", "−", steepness)
    return f"{title}: {variant} {direction(slope)}.", course, f"The curve’s slope is {steepness}. In all, {size}"


def at_the_ends(periods: pd.DataFrame, value: Callable[[Any], str]) -> str:
    """The values of the first and the last period."""
    ends = (f"{value(row)} in the period from {row.period}" for row in periods.iloc[[0, -1]].itertuples())
    return ", and ".join(dict.fromkeys(ends))


def evidence(tokens: pd.DataFrame, examples: Iterable[pd.Series], tree: Callable[[pd.Series], Any]) -> dict[str, Any]:
    """For the template's `evidence`: the examples' trees, and a concordance from the earliest token to the latest."""
    lines = concordance(tokens.sort_values("year", kind="stable"), most=8).data
    return {"trees": [hit_html(tree(hit), hit) for hit in examples], "concordance": lines}
