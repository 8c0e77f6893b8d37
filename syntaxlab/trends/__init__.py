"""Trend tests on tables of metrics, agreement between parsers, the vote, and two corpora compared."""

from syntaxlab.cells import LengthBins
from syntaxlab.trends.agreement import cohen_kappa, fleiss_kappa, vote
from syntaxlab.trends.comparison import compare, count_outcomes
from syntaxlab.trends.grid import find_trends
from syntaxlab.trends.means import period_means
from syntaxlab.trends.pooled_metrics import PooledMetrics
from syntaxlab.trends.pooled_rates import PooledRates
from syntaxlab.trends.powered import corrected_coverage, corrected_rates
from syntaxlab.trends.rates import binned_shares, constant_rate, logistic_curves, logistic_slopes
from syntaxlab.trends.rows import split
from syntaxlab.trends.significance import Verdict, mann_kendall

__all__ = [
    "LengthBins",
    "PooledMetrics",
    "PooledRates",
    "Verdict",
    "binned_shares",
    "cohen_kappa",
    "compare",
    "constant_rate",
    "corrected_coverage",
    "corrected_rates",
    "count_outcomes",
    "find_trends",
    "fleiss_kappa",
    "logistic_curves",
    "logistic_slopes",
    "mann_kendall",
    "period_means",
    "split",
    "vote",
]
