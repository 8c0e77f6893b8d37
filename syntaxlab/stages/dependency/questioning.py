"""Checks of whether chance, a parser, sentence length, punctuation or noise could have made a trend."""

from functools import cached_property

import numpy as np
import pandas as pd

from syntaxlab import trends
from syntaxlab.errors import UserError
from syntaxlab.logs import log
from syntaxlab.names import INCREASING, NO_TREND, TURNS
from syntaxlab.stages.checks import Checks
from syntaxlab.stages.dependency import analysing, remeasuring
from syntaxlab.stages.dependency.analysing import CELL
from syntaxlab.stages.dependency.models import Panel
from syntaxlab.stages.dependency.results import Results
from syntaxlab.study import Study
from syntaxlab.trends.cause import over_all_bins, split_by_relation
from syntaxlab.trends.chance import Shuffled, shuffle_dates
from syntaxlab.trends.rows import parser_means
from syntaxlab.trends.shape import Shapes, find_shapes

_MOST = 0.5  # of a trend may be due to length or to noise
_GROUPS = 6  # the largest of a split are tested


class Questions(Checks):
    """Checks of the trends that a study's vote accepted, which are in `standing`.

    `chance`, `parsers`, `length`, `punctuation`, `noise` and `shape` each give a row for each of these trends, with
    the evidence, and whether the trend `survives`: true, false, or missing where the check cannot tell.
    """

    def __init__(self, study: Study) -> None:
        self._params, self._results = study.params, Results(study)
        votes = self._results.votes
        standing = votes.loc[votes.trend != NO_TREND, [*CELL, "trend", "votes", "voters"]]
        super().__init__(study, standing.merge(self._results.effects.drop(columns=["p", "reason"]), on=CELL))
        self._signs = np.where(self.standing.trend == INCREASING, 1, -1)

    def false_alarms(self) -> pd.DataFrame:
        """How often each test's p is below alpha on this corpus with its dates shuffled, by length bin."""
        return self._study.save_table("false_alarms", self._shuffled.false_alarms)

    def chance(self) -> pd.DataFrame:
        """A trend survives if fewer than alpha of the shuffles show as strong a trend: `p_shuffle`."""
        table = self._with(self._shuffled.cells)
        return self._answer("chance", table, table.p_shuffle < self._params.alpha, known=table.p_shuffle.notna())

    def parsers(self) -> pd.DataFrame:
        """A trend survives unless some parser's slope points the other way. One parser cannot be checked."""
        slopes = self._voters(self._results.verdicts).groupby(CELL).slope.agg(least="min", most="max").reset_index()
        table = self._with(slopes).assign(votes=self.standing.votes.abs(), voters=self.standing.voters)
        agree = (table.least * self._signs > 0) & (table.most * self._signs > 0)
        return self._answer("parsers", table, agree, known=table.voters > 1)

    def length(self) -> pd.DataFrame:
        """A trend survives if it holds at equal exact length, and the `drift` makes under half of the plain slope."""
        table = parser_means(self._results.table)
        plain = self._test(table.assign(length=table.length_bin, drift=table.length))
        drift = plain[plain.metric == "drift"].rename(columns={"slope": "drift"})[["corpus", "length_bin", "drift"]]
        found = self._with(plain[[*CELL, "slope"]].rename(columns={"slope": "plain_slope"})).merge(drift, how="left")
        found["slope"] = self.standing.slope
        found["share"] = 1 - found.slope / found.plain_slope
        holds = self._holds(self._test(self._results.table))
        return self._answer("length", found, holds.holds & (found.share < _MOST), known=holds.known)

    def punctuation(self) -> pd.DataFrame:
        """A trend survives if it holds without punctuation, among sentences of equally many other words."""
        verdicts = self._test(remeasuring.unpunctuated(self._results))
        table = self._with(verdicts.groupby(CELL).slope.mean().rename("slope_without").reset_index())
        holds = self._holds(verdicts)
        return self._answer("punctuation", table.assign(slope=self.standing.slope), holds.holds, known=holds.known)

    def noise(self, panel: Panel) -> pd.DataFrame:
        """A trend survives if OCR errors in the oldest texts would explain less than half of it: `share`.

        `shift` is what `noise_rate` does to the metric in the latest period, with its 95% interval.
        """
        shifts = remeasuring.noise_shifts(self._results, panel) if len(self.standing) else pd.DataFrame()
        columns = {"mean": "shift", "low": "shift_low", "high": "shift_high"}
        means = pd.DataFrame(columns=[*CELL, *columns])
        if len(shifts):
            means = trends.period_means(shifts, seed=self._params.seed)
        table = self._with(means[[*CELL, *columns]].astype(dict.fromkeys(columns, float)).rename(columns=columns))
        years = trends.period_means(self._results.table, metrics=["length"]).groupby(["corpus", "length_bin"]).year
        spans = (years.max() - years.min()).rename("years").reset_index()
        table["change"] = self.standing.slope * table.merge(spans, how="left").years / 100
        table["share"] = -table["shift"] / table.change.replace(0, np.nan)
        return self._answer("noise", table, table.share < _MOST, known=table.share.notna())

    def shape(self) -> pd.DataFrame:
        """A trend survives unless it is better described as a rise and a fall. tables/shapes.csv has all cells."""
        table = self._with(self._study.save_table("shapes", self._shapes.cells))
        return self._answer("shape", table, ~table["shape"].isin(TURNS), known=table["shape"].notna())

    def curves(self, count: int = 6) -> pd.DataFrame:
        """The units' means with their fitted shape: for the strongest trends, and for the clearest turns anywhere."""
        cells, points = self._shapes
        strongest = self.standing.loc[self.standing.slope_sd.abs().sort_values(ascending=False).index, CELL]
        turns, units = cells[cells["shape"].isin(TURNS)], points.groupby(CELL)
        own = map(units.get_group, turns[CELL].itertuples(index=False, name=None))
        turns = turns.iloc[np.argsort([-np.ptp(rows.fitted) / rows["mean"].std() for rows in own])]
        picked = [part.drop_duplicates(["corpus", "metric"]).head(count) for part in (strongest, turns[CELL])]
        chosen = pd.concat([picked[0].head(count // 2), picked[1], picked[0]]).drop_duplicates().head(count)
        return chosen.merge(cells.rename(columns={"year": "change_year"})).merge(points)

    def causes(self) -> pd.DataFrame:
        """The change in `mdd` from the first period to the last, by relation, as a mean over parsers and bins.

        tables/causes.csv has each parser and bin.
        """
        return over_all_bins(self._study.save_table("causes", split_by_relation(remeasuring.end_arcs(self._results))))

    def split(self, column: str) -> pd.DataFrame:
        """The vote within a metadata column's values, for the six largest that can be tested. Empty without it."""
        try:
            table = trends.split(self._results.table, column)
        except UserError as error:  # no reason to lose the report
            log.info(f"split_by: {error}")
            return self._results.votes.head(0)
        sizes = table.corpus.value_counts()
        verdicts = analysing.run_test(self._study, table[table.corpus.isin(sizes.index[:_GROUPS])])
        votes = analysing.vote(self._study, verdicts)
        tested = votes.groupby("corpus").tested.any()
        if not tested.all():
            log.info(f"{column}: too little data to test {', '.join(tested.index[~tested])}.")
        if len(sizes) > _GROUPS:
            log.info(f"{column}: {len(sizes) - _GROUPS} smaller left out. `syntaxlab trends --by` tests all.")
        return votes[votes.corpus.map(tested)] if tested.any() else votes

    @cached_property
    def _shuffled(self) -> Shuffled:
        options = self._params.model_dump(include={"cluster", "shuffles", "alpha", "seed"})
        return shuffle_dates(self._results.table, bins=self._study.bins, **options)

    @cached_property
    def _shapes(self) -> Shapes:
        return find_shapes(self._results.table, bins=self._study.bins, cluster=self._params.cluster)

    def _test(self, table: pd.DataFrame) -> pd.DataFrame:
        return analysing.run_test(self._study, table, method="clustered", bins=None)

    def _voters(self, verdicts: pd.DataFrame) -> pd.DataFrame:
        return verdicts[(verdicts.metric != "crossings") | ~verdicts.parser.isin(analysing.projective(self._study))]

    def _holds(self, verdicts: pd.DataFrame) -> pd.DataFrame:
        """Whether most parsers' unadjusted p shows the same trend, and whether they could test it."""
        voters = self._voters(verdicts)
        slopes = voters.slope.where(voters.p < self._params.alpha)
        marks = voters[CELL].assign(up=slopes > 0, down=slopes < 0, tested=voters.p.notna())
        found = self._with(marks.groupby(CELL).mean().reset_index())
        return pd.DataFrame({"holds": found.up.where(self._signs > 0, found.down) > 0.5, "known": found.tested > 0.5})

    def _with(self, evidence: pd.DataFrame) -> pd.DataFrame:
        keys = self.standing[[*CELL, "trend"]]
        return keys.merge(evidence.astype(keys[CELL].dtypes.to_dict()), on=CELL, how="left")
