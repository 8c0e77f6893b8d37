"""One trend test for each corpus, parser, metric and length bin."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from syntaxlab.cells import LengthBins
from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.names import BASELINES, DECREASING, INCREASING, METHODS, NO_TREND
from syntaxlab.trends.regression import FEWEST_UNITS, Cell, cells_of
from syntaxlab.trends.rows import by_cell, group_column, in_test_order, metric_columns, values_of
from syntaxlab.trends.significance import Verdict, mann_kendall, means_test

COLUMNS = ["corpus", "parser", "metric", "length_bin", "trend", "p", "q", "slope", "n", "reason"]
EFFECTS = ["slope_low", "slope_high", "slope_sd", "slope_sd_low", "slope_sd_high", "units"]

_ONE_DATE = "all from one date"


def find_trends(
    table: pd.DataFrame,
    *,
    method: str = "clustered",
    metrics: Sequence[str] | None = None,
    bins: LengthBins | None = None,
    periods: Sequence[int] | None = None,
    alpha: float = 0.05,
    cluster: str = "document",
) -> pd.DataFrame:
    """Test each metric for a trend, separately for each corpus, parser and length bin.

    `table` has a row for each sentence and parser: `document`, `date`, `length`, the metrics, and
    optionally `corpus`, `parser` and `position`. Rows without a date or outside the bins are in no
    test. Without `bins` or `periods`, the table's own `length_bin` and `period` columns serve, or
    else the paper's bins and periods that follow from the dates.

    The result has `corpus, parser, metric, length_bin, trend, p, q, slope, n, reason`. `p` is unadjusted,
    `q` is the Benjamini-Hochberg value across one corpus and parser, and `slope` is the change in a century.

    "clustered" takes each value of the column `cluster` as one observation, and its `trend` rests on `q`.
    It adds the 95% interval `slope_low, slope_high`, the same three in standard deviations (`slope_sd`…),
    and the number of `units`. The other methods' `trend` rests on `p`.
    """
    if method not in METHODS:
        raise UserError(f'There is no trend method "{method}". {suggest(method, METHODS)}')
    if not 0 < alpha < 1:
        raise UserError(f"alpha is {alpha}, but must lie between 0 and 1. The usual value is 0.05.")
    rows = in_test_order(table, bins, periods, cluster)
    available = [name for name in metric_columns(table) if name != group_column(table, cluster, "to cluster by")]
    for name in metrics or ():
        if name not in available and name not in table.filter(BASELINES):
            raise UserError(f'The table has no metric "{name}". {suggest(name, available)}')
    metrics, found = list(metrics or available), []
    values = values_of(table, metrics)
    for corpus, parser, cells in by_cell(rows, bins):
        tests = {
            start: _clustered(values[cell.index], cell, cluster)
            if method == "clustered"
            else [_ranked(series, cell, method, alpha) for series in values[cell.index].T]
            for start, cell in cells.items()
        }
        about = {"corpus": corpus, "parser": parser, "trend": NO_TREND, "reason": ""}
        for i, metric in enumerate(metrics):
            found += [about | {"metric": metric, "length_bin": start} | test[i] for start, test in tests.items()]

    results = pd.DataFrame(found, columns=[*COLUMNS, *EFFECTS] if method == "clustered" else COLUMNS)
    tested = results[results.p.notna()]
    results["q"] = tested.groupby(["corpus", "parser"]).p.transform(stats.false_discovery_control)
    if method == "clustered":
        results["trend"] = np.where(results.q < alpha, np.where(results.slope > 0, INCREASING, DECREASING), NO_TREND)
    return results


def obstacle(cell: Cell, years: np.ndarray, cluster: str) -> str:
    """Why the clustered test cannot be run, or ""."""
    if len(years) > 1 and np.ptp(years) == 0:
        return _ONE_DATE
    if (units := len(cell.means)) < FEWEST_UNITS:
        counted = count_of(units, "document") if cluster == "document" else f"{count_of(units, 'group')} by {cluster}"
        return f"too few documents: {counted}, and the test needs {FEWEST_UNITS}"
    return "the dates do not differ between units at the same length" if np.ptp(cell.centuries(years)) < 1e-7 else ""


def _clustered(values: np.ndarray, rows: pd.DataFrame, cluster: str) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = [{"n": 0, "units": 0, "reason": "too few documents: none"} for _ in values.T]
    for known, columns, cell in cells_of(values, rows.length, rows.unit):
        years = rows.year.to_numpy()[known]
        reason, fit = obstacle(cell, years, cluster), cell.fit(years)
        for i, (column, p, slope, margin) in enumerate(zip(columns, fit.p, fit.slope, fit.margin, strict=True)):
            results[column] = {"n": len(years), "units": len(cell.means), "reason": reason}
            if not reason and not cell.varies[i]:
                results[column] |= {"p": 1.0, "slope": 0.0, "reason": "constant"}
            elif not reason:
                effects = {"": slope, "_low": slope - margin, "_high": slope + margin}
                results[column] |= {"p": p} | {f"slope{end}": value for end, value in effects.items()}
                results[column] |= {f"slope_sd{end}": value / cell.sd[i] for end, value in effects.items()}
    return results


def _ranked(series: np.ndarray, rows: pd.DataFrame, method: str, alpha: float) -> dict[str, Any]:
    known = np.isfinite(series)
    series, year = series[known], rows.year.to_numpy()[known]
    if len(year) > 1 and np.ptp(year) == 0:
        verdict, slope = Verdict(reason=_ONE_DATE), np.nan
    elif method == "paper":
        verdict, slope = mann_kendall(series, alpha=alpha), _slope(year, series)
    else:
        means = pd.DataFrame({"year": year, "value": series}).groupby(rows.period.array[known]).mean()
        verdict = means_test(means.value, method=method, alpha=alpha)
        slope = _slope(means.year.to_numpy(), means.value.to_numpy())
    return {"trend": verdict.trend, "p": verdict.p, "slope": slope, "n": len(series), "reason": verdict.reason}


def _slope(year: np.ndarray, series: np.ndarray) -> float:
    if len(year) < 2:
        return np.nan
    centred = year - year.mean()
    return 100 * float((centred * (series - series[0])).sum() / (centred**2).sum())
