"""One trend test for each corpus, parser, metric and length bin."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from syntaxlab.cells import LengthBins, periods_from, periods_of
from syntaxlab.dates import decimal_years, iso_dates
from syntaxlab.errors import UserError, suggest
from syntaxlab.names import METHODS, STANDARD_COLUMNS
from syntaxlab.tables import as_text
from syntaxlab.trends.significance import Verdict, mann_kendall, means_test

COLUMNS = ["corpus", "parser", "metric", "length_bin", "trend", "p", "q", "slope", "n", "reason"]


def metric_columns(table: pd.DataFrame) -> list[str]:
    """Every numeric column that is not one of the standard ones is a metric."""
    return [name for name in table.select_dtypes("number") if name not in STANDARD_COLUMNS]


def bins_of(table: pd.DataFrame, bins: LengthBins | None) -> pd.Series:
    """Each row's bin: by `bins`, else by the table's own column, else by the paper's bins."""
    if bins is None and "length_bin" in table:
        return table.length_bin
    return (bins or LengthBins()).of(table.length)


def find_trends(
    table: pd.DataFrame,
    *,
    method: str = "paper",
    metrics: Sequence[str] | None = None,
    bins: LengthBins | None = None,
    periods: Sequence[int] | None = None,
    alpha: float = 0.05,
) -> pd.DataFrame:
    """Test each metric for a trend, separately for each corpus, parser and length bin.

    `table` has a row for each sentence and parser: `document`, `date`, `length`, the metrics, and
    optionally `corpus`, `parser` and `position`. Rows without a date or outside the bins are in no
    test. Without `bins` or `periods`, the table's own `length_bin` and `period` columns serve, or
    else the paper's bins and periods that follow from the dates.

    The result has `corpus, parser, metric, length_bin, trend, p, q, slope, n, reason`. `trend` rests
    on the unadjusted `p`; `q` is the Benjamini-Hochberg value across one corpus and parser; `slope` is
    the least-squares change in a century.
    """
    if method not in METHODS:
        raise UserError(f'There is no trend method "{method}". {suggest(method, METHODS)}')
    if not 0 < alpha < 1:
        raise UserError(f"alpha is {alpha}, but must lie between 0 and 1. The usual value is 0.05.")
    available = metric_columns(table)
    for name in metrics or ():
        if name not in available:
            raise UserError(f'The table has no metric "{name}". {suggest(name, available)}')
    rows = _in_test_order(table, bins, periods)
    results = pd.DataFrame(_tests(table, rows, metrics or available, method, alpha, bins), columns=COLUMNS)
    tested = results[results.p.notna()]
    results["q"] = tested.groupby(["corpus", "parser"]).p.transform(stats.false_discovery_control)
    return results


def _in_test_order(table: pd.DataFrame, bins: LengthBins | None, periods: Sequence[int] | None) -> pd.DataFrame:
    """The dated rows by date, document and position, indexed by their place in `table`."""
    for name in ("document", "date", "length"):
        if name not in table:
            raise UserError(f'The table has no "{name}" column. A trend test needs document, date and length.')
    table = table.reset_index(drop=True)
    rows = pd.DataFrame(
        {name: as_text(table[name]) if name in table else "" for name in ("document", "corpus", "parser")}
    )
    rows["date"] = iso_dates(table.date, source="The table")
    rows["position"] = table.get("position", 0)
    rows["length_bin"] = bins_of(table, bins)
    rows = rows[rows.date != ""]
    if rows.empty:
        raise UserError("The table has no row with a date, so there is nothing to test.")
    if bins is None and rows.length_bin.isna().all():
        raise UserError("No row's length falls in a length bin. Choose length bins that suit the table.")
    if periods is None and "period" in table:
        rows["period"] = table.period
    else:
        rows["period"] = periods_of(rows.date, periods or periods_from(rows.date))
    rows["year"] = decimal_years(rows.date)
    if rows.document.str.fullmatch(r"\d{1,18}").all():  # document 9 comes before document 10
        rows["document"] = rows.document.astype("int64")
    return rows.sort_values(["date", "document", "position"], kind="stable")


def _tests(
    table: pd.DataFrame,
    rows: pd.DataFrame,
    metrics: Sequence[str],
    method: str,
    alpha: float,
    bins: LengthBins | None,
) -> Iterator[tuple]:
    values = {metric: table[metric].to_numpy(float, na_value=np.nan) for metric in metrics}
    starts = bins.starts if bins else sorted(map(int, rows.length_bin.dropna().unique()))
    groups = rows.groupby(["corpus", "parser"])
    for corpus, parser in rows.sort_index()[["corpus", "parser"]].drop_duplicates().itertuples(index=False):
        group = groups.get_group((corpus, parser))
        cells = {start: group.loc[group.length_bin.isin([start]), ["year", "period"]] for start in starts}
        for metric in metrics:
            for start, cell in cells.items():
                series = values[metric][cell.index]
                known = np.isfinite(series)
                verdict, slope = _test(series[known].round(9), cell[known], method, alpha)
                yield (
                    corpus,
                    parser,
                    metric,
                    start,
                    verdict.trend,
                    verdict.p,
                    np.nan,
                    slope,
                    known.sum(),
                    verdict.reason,
                )


def _test(series: np.ndarray, rows: pd.DataFrame, method: str, alpha: float) -> tuple[Verdict, float]:
    year = rows.year.to_numpy()
    if len(year) > 1 and np.ptp(year) == 0:
        return Verdict(reason="all from one date"), np.nan
    if method == "paper":
        return mann_kendall(series, alpha=alpha), _slope(year, series)
    means = pd.DataFrame({"year": year, "value": series}).groupby(rows.period.array).mean()
    return means_test(means.value, method=method, alpha=alpha), _slope(means.year.to_numpy(), means.value.to_numpy())


def _slope(year: np.ndarray, series: np.ndarray) -> float:
    if len(year) < 2:
        return np.nan
    centred = year - year.mean()
    return 100 * float((centred * (series - series[0])).sum() / (centred**2).sum())
