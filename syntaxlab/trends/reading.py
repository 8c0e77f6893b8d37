"""Reading a table of metrics that any program wrote."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from syntaxlab.cells import LengthBins
from syntaxlab.dates import DateOrder, iso_dates
from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.names import BASELINES, METRICS, STANDARD_COLUMNS, VERDICTS
from syntaxlab.tables import MISSING, as_numbers, as_text, column_key, read_table
from syntaxlab.trends.rows import bins_of, group_column

_WHOLE_NUMBERS = ("length", "length_bin", "position", "period")
_NOT_METRICS = (*STANDARD_COLUMNS, "year", "month", "day", "decade", "id", "index", "row")
_CURE = "The table needs the columns document, date and length, and one for each metric."


def read_metrics(
    path: Path, *, metrics: Sequence[str] = (), groups: Sequence[str] = (), date_order: DateOrder = "auto"
) -> pd.DataFrame:
    """The table with ISO dates and numeric metrics, ready for `find_trends`.

    Unless `metrics` names them, the metrics are syntaxlab's own and every other column that mostly
    holds numbers. In Parquet, the column's type decides.
    The columns in `groups` are kept as text, under the names given.
    """
    chunks = list(read_table(path, needs=[["document"], ["date", "year"], ["length"]], cure=_CURE))
    if not chunks:
        raise UserError(f"{path} has a header but no rows. {_CURE}")
    known = (*METRICS, *_NOT_METRICS)
    cells = pd.concat(chunks).rename(columns=lambda name: column_key(name) if column_key(name) in known else name)
    source = str(path)

    table = pd.DataFrame({name: as_text(cells[name]) for name in ("corpus", "parser", "document") if name in cells})
    table["date"] = iso_dates(cells["date" if "date" in cells else "year"], source=source, order=date_order)
    for name in _WHOLE_NUMBERS:
        if name in cells and (name == "length" or _holds_numbers(cells[name])):
            table[name] = _whole_numbers(cells[name], source)

    try:
        kept = {name: group_column(cells, name, "to group by") for name in groups}
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    table = table.assign(**{name: as_text(cells[own]) for name, own in kept.items() if name not in table})

    candidates = {column_key(name): name for name in cells if name not in (*_NOT_METRICS, *kept.values())}
    for name in metrics:
        if column_key(name) not in candidates:
            raise UserError(f'{path} has no metric column "{name}". {suggest(name, candidates.values())}')
    typed = any(dtype.kind in "fi" for dtype in cells.dtypes)
    chosen = [candidates[column_key(name)] for name in metrics] or [
        name
        for name in candidates.values()
        if name in METRICS or (cells[name].dtype.kind in "fiu" if typed else _holds_numbers(cells[name]))
        if name not in BASELINES or "omega" not in cells
    ]
    if not chosen:
        raise UserError(f"{path} has no column of numbers to test. {_CURE}")
    return table.assign(**{name: as_numbers(cells[name], source=source) for name in chosen})


def _holds_numbers(column: pd.Series) -> bool:
    filled = as_text(column)[lambda text: ~text.str.lower().isin(MISSING)].head(1000)
    return len(filled) > 0 and filled.str.fullmatch(r"[-+−]?\d*[.,]?\d+([eE][-+]?\d+)?").mean() > 0.5


def _whole_numbers(column: pd.Series, source: str) -> pd.Series:
    numbers = as_numbers(column, source=source)
    odd = numbers[numbers.notna() & ~((numbers % 1 == 0) & numbers.between(0, 2**53))]
    if len(odd):
        raise UserError(
            f"{source}, row {odd.index[0]}: {column.name} is {odd.iloc[0]:g}, but must be a whole number "
            "that is not negative. Correct it."
        )
    return numbers.astype("Int64")


def summary(table: pd.DataFrame, results: pd.DataFrame, bins: LengthBins | None) -> str:
    """The counts of rows that were tested or left out, and of each verdict."""
    dated = table.date != ""
    tested = dated & bins_of(table, bins).notna()
    verdicts = ", ".join(f"{(results.trend == verdict).sum():,} {verdict}" for verdict in VERDICTS)
    lines = [
        f"Tested {tested.sum():,} of {count_of(len(table), 'row')} on {', '.join(results.metric.unique())}.",
        f"{count_of(len(results), 'cell')}: {verdicts}.",
    ]
    left_out = {"no date": ~dated, "no length, or a length outside the bins": dated & ~tested}
    for reason, rows in left_out.items():
        if rows.any():
            lines.append(f"Left out for {reason}: {count_of(rows.sum(), 'row')}; the first is row {rows.idxmax()}.")
    if gaps := (~np.isfinite(table.loc[tested, results.metric.unique()])).sum().sum():
        lines.append(f"Skipped {count_of(gaps, 'missing value')}; the column n gives each test's count.")
    if reasons := (results.reason != "").sum():
        lines.append(f"{count_of(reasons, 'cell')} could not show a trend; the column reason says why.")
    return "\n".join(lines)
