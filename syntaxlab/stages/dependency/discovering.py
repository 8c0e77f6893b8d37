"""The steps of notebook 10: finding changes that nobody asked about, and what accounts for a metric's trend."""

import json
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.logs import log
from syntaxlab.names import EXPLAINED, MASKED, UNCLEAR
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.matching import match
from syntaxlab.query.grew.syntax import parse_request
from syntaxlab.stages.dependency.discoveries import COLUMNS, EXPLANATION, Discoveries
from syntaxlab.stages.dependency.explaining import READABLE, explanations
from syntaxlab.stages.dependency.pattern_counts import PatternCounts
from syntaxlab.stages.dependency.results import Results
from syntaxlab.stages.estimates import recorded
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tables import stacked, typed
from syntaxlab.trends.discovery import PooledPatterns, change_sizes, leaders, surplus_products
from syntaxlab.trends.engine.periods import indicators

_STRETCHES = 4  # of the periods, whose shares say how large a change is
_NEAR = 20  # sentences at either end, at most, among which an example is chosen


def discover(study: Study) -> Discoveries:
    """Count and test the patterns of each corpus, explain each metric's trend by them, and save both tables.

    A corpus that came with trees is counted whole. Of any other, the first parser's trees of the sample are.
    """
    results = Results(study)
    corpora = {name: Corpus(results, name) for name in results.parsers}
    found = stacked({name: corpus.discoveries for name, corpus in corpora.items()}, "corpus")
    causes = {name: explanations(results, name, own.counts, own.discoveries) for name, own in corpora.items()}
    explained = stacked({name: typed(list(rows), EXPLANATION) for name, rows in causes.items()}, "corpus")
    sizes = {name: corpus.sizes for name, corpus in corpora.items()}
    RunFolder(study).store("discoveries", found, sizes=sizes)
    RunFolder(study).store("explanations", explained)
    for name, own in sizes.items():
        log.info(f"{name}: tested {own['tested']:,} of {own['patterns']:,} patterns in {own['words']:,} words.")
    discoveries = Discoveries(study)
    discoveries.save()
    return discoveries


class Corpus:
    def __init__(self, results: Results, name: str) -> None:
        self._params, self.counts = results.study.params, PatternCounts(results, name)
        #: What the test knows of each group of sentences.
        self.sentences = self.counts.texts
        self._metadata = list(self.sentences.columns.drop(["year", "author", "document"]))

    def test(self, sentences: pd.DataFrame) -> tuple[PooledPatterns, pd.DataFrame]:
        """The test with these dates, and its table of changes."""
        test = PooledPatterns(sentences, self.counts.hits, self.counts.envelopes, alpha=self._params.alpha)
        return test, test.changes(self.counts.table.family, recorded(sentences, self._params.adjust_for))

    @cached_property
    def _tested(self) -> tuple[PooledPatterns, pd.DataFrame]:
        return self.test(self.sentences)

    @property
    def sizes(self) -> dict[str, Any]:
        counts = {"patterns": len(self.counts.table), "tested": int(self._tested[1].p.notna().sum())}
        return counts | {"words": self.counts.words, "parser": self.counts.parser}

    @cached_property
    def discoveries(self) -> pd.DataFrame:
        """The patterns that change, the largest change first, each with the `rank` of the change that it is part of."""
        test, table = self._tested
        table = table[table.q < self._params.alpha].drop(columns="corpus").join(self.counts.table, on="pattern")
        if table.empty:
            return typed([], COLUMNS)
        periods = pd.factorize(self.counts.places.period, sort=True)[0]
        stretches = periods * min(_STRETCHES, periods.max() + 1) // (periods.max() + 1)
        hits, envelopes = self._summed(stretches, table.pattern)
        table["size"], (table["early"], table["late"]) = (
            change_sizes(hits, envelopes),
            (hits / np.maximum(envelopes, 1))[[0, -1]],
        )
        # Of the patterns of one change, the one that shows it most clearly leads, which is as a rule the broadest.
        clearness = table["size"] * np.sqrt(np.minimum(table.new, table.tokens - table.new))
        table = table.loc[clearness.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
        topics = list(zip(table.topic, table.slope > 0, strict=True))
        hits, envelopes = self._summed(periods, table.pattern)
        columns, usual = self.counts.columns.loc[table.pattern], hits / np.maximum(envelopes, 1)
        products = np.zeros((len(table), len(table)))
        for rows, counts in self.counts:
            products += surplus_products(
                counts[:, columns.hits], counts[:, columns.envelopes], usual, periods[rows.text]
            )
        first = leaders(products, topics)
        ranks = table["size"][sorted(set(first))].rank(ascending=False, method="first")
        table = table.assign(rank=ranks[first].to_numpy(int), leads=table.index == first)

        shares = np.divide(hits, envelopes, out=np.full_like(hits, np.nan), where=envelopes > 0)
        starts = sorted(map(int, set(self.counts.places.period)))
        table["course"] = [
            json.dumps({start: round(share, 5) for start, share in zip(starts, own, strict=True) if share == share})
            for own in shares.T
        ]

        test.chosen, adjust = list(table.pattern[table.leads]), recorded(self.sentences, self._params.adjust_for)
        tried = test.confounds(self._metadata, adjust=adjust)
        doubts = tried[
            tried.answer.isin([EXPLAINED, UNCLEAR]) | ((tried.answer == MASKED) & (tried.slope * tried.before < 0))
        ]
        table["confounded_by"] = table.pattern.map(doubts.groupby("pattern").covariate.agg(", ".join))
        table["p_eras"] = table.pattern.map(test.beyond_eras(adjust))
        table["lasting"] = table.groupby("rank").p_eras.transform("min") < self._params.alpha
        examples = pd.DataFrame(self._examples(table[table.leads]), table.index[table.leads])
        return typed(table.join(examples).sort_values("rank", kind="stable").to_dict("records"), COLUMNS)

    def _summed(self, groups: np.ndarray, patterns: pd.Series) -> list[np.ndarray]:
        return [
            (indicators(groups).T @ own[:, patterns]).toarray() for own in (self.counts.hits, self.counts.envelopes)
        ]

    def _examples(self, patterns: pd.DataFrame) -> list[dict[str, str]]:
        """A short sentence from each half of the tokens, as near its end as may be, with the token in brackets."""
        dates, columns = pd.factorize(self.counts.places.date, sort=True)[0], self.counts.columns.hits[patterns.pattern]
        ends, sizes = [np.empty((0, 3), int)] * len(patterns), np.zeros(len(patterns), int)
        for rows, counts in self.counts:
            places = np.c_[dates[rows.text], rows.index, rows.length]
            for at, column in enumerate(columns):
                own = np.r_[ends[at], places[counts.indices[counts.indptr[column] : counts.indptr[column + 1]]]]
                sizes[at] += len(own) - len(ends[at])
                ends[at] = np.delete(own[np.lexsort((own[:, 1], own[:, 0]))], np.s_[_NEAR:-_NEAR], axis=0)
        widths = np.clip(sizes // 10, 1, _NEAR)
        halves = [half for own, width in zip(ends, widths, strict=True) for half in (own[:width], own[-width:])]
        chosen = np.array([half[np.abs(half[:, 2] - READABLE).argmin(), 1] for half in halves])
        rows = self.counts.rows(chosen).loc[chosen]
        texts = []
        for date, tree, request in zip(rows.date, self.counts.trees(rows), patterns.request.repeat(2), strict=True):
            node = int(match(Graphs([tree]), parse_request(request))["id X"].iloc[0])
            words = " ".join(f"⟦{form}⟧" if place == node else form for place, form in enumerate(tree.forms, 1))
            texts.append(f"{date[:4]}: {words}")
        return [
            {"early_example": early, "late_example": late} for early, late in zip(texts[::2], texts[1::2], strict=True)
        ]
