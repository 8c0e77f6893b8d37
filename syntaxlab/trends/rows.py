"""Preparing a table of metrics for the tests: each row's corpus, parser, date, bin and unit."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from syntaxlab.cells import LengthBins, periods_from, periods_of
from syntaxlab.dates import decimal_years, iso_dates
from syntaxlab.errors import UserError, suggest
from syntaxlab.names import AUTHORS, BASELINES, STANDARD_COLUMNS
from syntaxlab.tables import as_names, as_text, column_key
from syntaxlab.trends.regression import units_of

_NO_GROUPS = ("sent_id", "text", "position", "length", "length_bin", "words", "tags", "heads", "relations")


def metric_columns(table: pd.DataFrame) -> list[str]:
    """Every numeric column is a metric, but for the standard ones and the baselines of `omega`."""
    others = (*STANDARD_COLUMNS, *(BASELINES if "omega" in table else ()))
    return [name for name in table.select_dtypes("number") if name not in others]


def bins_of(table: pd.DataFrame, bins: LengthBins | None) -> pd.Series:
    """Each row's bin: by `bins`, else by the table's own column, else by the paper's bins."""
    if bins is None and "length_bin" in table:
        return table.length_bin
    return (bins or LengthBins()).of(table.length)


def group_column(table: pd.DataFrame, name: str, purpose: str) -> str:
    """The table's own spelling of a column that groups sentences."""
    columns = {column_key(str(column)): column for column in table if column not in _NO_GROUPS}
    if name not in table and column_key(name) not in columns:
        offered = [column for column in columns.values() if table[column].dtype.kind not in "fiu"]
        raise UserError(f'There is no column "{name}" {purpose}. {suggest(name, offered)}')
    return name if name in table else columns[column_key(name)]


def author_column(table: pd.DataFrame, cluster: str) -> str:
    """The column `cluster`; but in the place of "document", the one that names several authors, if there is one."""
    column = group_column(table, cluster, "to cluster by")
    named = [own for name in AUTHORS for own in table if column_key(str(own)) == name and column == "document"]
    return next(
        (own for own in named if as_names(table[own].drop_duplicates()).replace("", None).nunique() > 1), column
    )


def chosen_metrics(table: pd.DataFrame, metrics: Sequence[str] | None, unit: str) -> list[str]:
    """These metrics, or else all. A column of numbers that names the `unit` is none."""
    available = [name for name in metric_columns(table) if name != unit]
    for name in metrics or ():
        if name not in available and name not in table.filter(BASELINES):
            raise UserError(f'The table has no metric "{name}". {suggest(name, available)}')
    return list(metrics or available)


def split(table: pd.DataFrame, by: str) -> pd.DataFrame:
    """The table with each value of the column `by` as a corpus of its own, such as "Hansard: Labour".

    Every function that takes a table of metrics then works on the groups. Rows without a value form one too.
    """
    column = group_column(table, by, "to split by")
    values = as_text(table[column]).replace("", f"no {column}")
    several = "corpus" in table and table.corpus.nunique() > 1
    return table.assign(corpus=as_text(table.corpus) + ": " + values if several else values)


def in_test_order(
    table: pd.DataFrame, bins: LengthBins | None, periods: Sequence[int] | None = None, cluster: str = "document"
) -> pd.DataFrame:
    """The dated rows by date, document and position, indexed by their place in `table`."""
    for name in ("document", "date", "length"):
        if name not in table:
            raise UserError(f'The table has no "{name}" column. A trend test needs document, date and length.')
    table = table.reset_index(drop=True)
    names = ("document", "corpus", "parser")
    rows = pd.DataFrame({name: as_text(table[name]) if name in table else "" for name in names})
    rows["date"] = iso_dates(table.date, source="The table")
    rows["position"] = table.get("position", 0)
    rows["length_bin"] = bins_of(table, bins)
    rows["length"] = table.length.to_numpy(float, na_value=-1)
    rows["unit"] = pd.factorize(units_of(table, [group_column(table, cluster, "to cluster by"), "document", "date"]))[0]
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


def by_cell(rows: pd.DataFrame, bins: LengthBins | None) -> Iterator[tuple[str, str, dict[int, pd.DataFrame]]]:
    """Each corpus and parser, in the table's order, with its rows in each length bin."""
    starts = bins.starts if bins else sorted(map(int, rows.length_bin.dropna().unique()))
    groups = rows.groupby(["corpus", "parser"])
    for corpus, parser in rows.sort_index()[["corpus", "parser"]].drop_duplicates().itertuples(index=False):
        group = groups.get_group((corpus, parser))
        yield corpus, parser, {start: group[group.length_bin.isin([start])] for start in starts}


def values_of(table: pd.DataFrame, metrics: Sequence[str]) -> np.ndarray:
    """Rounded, so that float noise breaks no tie and makes no constant vary."""
    return table[list(metrics)].to_numpy(float, na_value=np.nan).round(9)


def parser_means(table: pd.DataFrame) -> pd.DataFrame:
    """One row a sentence, with the mean of its parsers in each metric: five parses are one observation."""
    if "parser" not in table or table.parser.nunique() < 2:
        return table.assign(parser="mean").reset_index(drop=True)
    keys, metrics = list(table.filter(["corpus", "sent_id"])), metric_columns(table)
    means = table[metrics].astype(float).groupby([table[key] for key in keys]).transform("mean")
    return table.assign(parser="mean", **means).drop_duplicates(keys).reset_index(drop=True)


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise UserError(f"alpha is {alpha}, but must lie between 0 and 1. The usual value is 0.05.")
