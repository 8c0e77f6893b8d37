"""The pooled test for metrics: one slope for each, over all sentence lengths."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from syntaxlab.cells import LengthBins
from syntaxlab.trends.engine.mixture import Estimate
from syntaxlab.trends.engine.periods import Design
from syntaxlab.trends.engine.responses import Measured
from syntaxlab.trends.engine.series import Series
from syntaxlab.trends.pooled import Part, Pooled, Row
from syntaxlab.trends.regression import same_gaps
from syntaxlab.trends.rows import author_column, chosen_metrics, in_test_order, values_of

_IN_SD = ["slope_sd", "slope_sd_low", "slope_sd_high"]
_ALIKE = 0.5  # the mean correlation from which two groups of metrics are one


class PooledMetrics(Pooled):
    """The pooled test on a table like `find_trends`'. Slopes are in each metric's own unit a century.

    Results have a row for each `corpus`, `parser` and `metric`, with its `n` sentences by so many `units`, and the
    slope also in standard deviations (`slope_sd`…). The units are the values of `cluster`. If that is "document" and
    the table names several authors, presidents or speakers, they are these. Documents are allowed for in any case.
    `by_length` tests each `length_bin` apart.
    """

    _KEYS, _FAMILY, _SIZES = dict.fromkeys(["corpus", "parser", "metric"], str), ["corpus", "parser"], ["n", "units"]
    _NUMBERS = [*Pooled._NUMBERS, *_IN_SD]

    def __init__(
        self,
        table: pd.DataFrame,
        *,
        metrics: Sequence[str] | None = None,
        bins: LengthBins | None = None,
        cluster: str = "document",
        alpha: float = 0.05,
        by_length: bool = False,
    ) -> None:
        super().__init__(table, alpha=alpha)
        if by_length:
            self._KEYS = self._KEYS | {"length_bin": int}
        unit = author_column(self._table, cluster)
        self._noun, self._metrics = unit.lower(), chosen_metrics(table, metrics, unit)
        self._rows = in_test_order(table, bins, cluster=unit).sort_index()
        self._values = values_of(table, self._metrics)

    def groups(self) -> pd.DataFrame:
        """For each corpus and parser, each `metric`'s `group`: a number that metrics share if they move together.

        They do if their correlation among sentences of equal length is 0.5 or more, either way, on average.
        """
        tables = []
        for key, rows in self._cells(["corpus", "parser"]):
            values = pd.DataFrame(self._values[rows.index], rows.index).where(np.isfinite)
            centred = (values - values.groupby(rows.length).transform("mean")).round(9)
            scores = centred / centred.groupby(rows.length_bin).transform("std")
            distances = 1 - scores.corr().abs().fillna(0).to_numpy()[np.triu_indices(len(self._metrics), 1)]
            numbers = np.ones(1)
            if len(distances):
                tree = hierarchy.linkage(distances.clip(0), "average")
                numbers = hierarchy.fcluster(tree, 1 - _ALIKE, "distance")
            tables.append(pd.DataFrame(key | {"metric": self._metrics, "group": pd.factorize(numbers)[0] + 1}))
        return pd.concat(tables, ignore_index=True)

    def at_equal_length(self) -> pd.DataFrame:
        """The rows that are tested, with each metric as the test sees it: as if all sentences had one length."""
        values = np.full_like(self._values, np.nan)
        for part in (part for part in self._parts() if len(part.rows)):
            working, scale = part.series.response.working(part.series.design, np.empty(0))
            columns = [self._metrics.index(outcome["metric"]) for outcome in part.outcomes]
            values[np.ix_(part.rows, np.array(columns))] = scale.origin + scale.unit * working.values
        return self._table.assign(**dict(zip(self._metrics, values.T, strict=True)))[np.isfinite(values).any(axis=1)]

    def _cells(self, keys: list[str]) -> Iterator[tuple[Row, pd.DataFrame]]:
        for key, rows in self._rows.groupby(keys, sort=False):
            yield dict(zip(keys, key, strict=True)), rows[rows.length_bin.notna()]

    def _parts(self, across: str = "") -> Iterator[Part]:
        keys = [name for name in self._KEYS if name not in ("metric", across)]
        for key, rows in self._cells(keys):
            values = self._values[rows.index]
            for known, columns in same_gaps(values):
                own = rows[known]
                lengths, bins = pd.factorize(own.length)[0], pd.factorize(own.length_bin)[0]
                design = Design.of(own.year, own.document, own.unit)
                series = Series(design, Measured(values[known][:, columns], lengths, bins), self._noun)
                yield Part(series, [key | {"metric": self._metrics[at]} for at in columns], own.index.to_numpy())

    def _sizes(self, part: Part) -> Row:
        return {"n": len(part.rows), "units": part.series.authors}

    def _effect(self, estimate: Estimate, unit: float) -> Row:
        in_sd = {name: value / unit for name, value in zip(_IN_SD, estimate[:3], strict=True)}
        return super()._effect(estimate, unit) | in_sd

    def _judged(self, rows: list[Row], more: list[str]) -> pd.DataFrame:
        """In the order of the table's metrics, which a difference in their missing values has upset."""
        places = {key: at for at, key in enumerate(dict.fromkeys((r.get("corpus"), r.get("parser")) for r in rows))}
        rows.sort(key=lambda row: row.get("length_bin", 0))
        rows.sort(key=lambda row: (places[row.get("corpus"), row.get("parser")], self._metrics.index(row["metric"])))
        return super()._judged(rows, more)
