"""The steps of notebook 10: finding changes that nobody asked about, and what accounts for a metric's trend."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.dates import decimal_years
from syntaxlab.dependency.comments import metadata_of
from syntaxlab.dependency.reading import trees_in
from syntaxlab.logs import log
from syntaxlab.names import CHANGES, CONFOUNDED, EXPLAINED, GIVEN, MASKED, SLIGHT, UNCLEAR
from syntaxlab.query.constructions.tokens import find_tokens
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.matching import match
from syntaxlab.query.grew.syntax import parse_request
from syntaxlab.query.patterns.counting import Patterns, count_patterns
from syntaxlab.query.tokens import authors_of
from syntaxlab.stages.dependency.constructions.choosing import constructions_of, countable
from syntaxlab.stages.dependency.discoveries import COLUMNS, EXPLANATION, Discoveries
from syntaxlab.stages.dependency.results import Results
from syntaxlab.stages.estimates import recorded
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tables import stacked, typed
from syntaxlab.trends.discovery import PooledPatterns, change_sizes, leaders
from syntaxlab.trends.engine.periods import indicators
from syntaxlab.trends.explanation import account_for

_STRETCHES = 4  # of the periods, whose shares say how large a change is
_READABLE = 12  # words
_CAUSES = 150  # patterns that are tried for an explanation


def discover(study: Study) -> Discoveries:
    """Count and test the patterns of each corpus, explain each metric's trend by them, and save both tables.

    A corpus that came with trees is counted whole. Of any other, the first parser's trees of the sample are.
    """
    results = Results(study)
    corpora = {name: Corpus(results, name) for name in results.parsers}
    found = stacked({name: corpus.discoveries for name, corpus in corpora.items()}, "corpus")
    explained = stacked(
        {name: typed(list(corpus.explanations()), EXPLANATION) for name, corpus in corpora.items()}, "corpus"
    )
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
        self._results, self._name, self._params = results, name, results.study.params
        self._parser = GIVEN if GIVEN in results.parsers[name] else results.parsers[name][0]
        rows = results.table[(results.table.corpus == name) & (results.table.parser == self._parser)]
        rows = rows.drop(columns=[*rows.select_dtypes("number").columns.difference(["period", "length"])])
        whole = countable(results.study.read("sentences")) if self._parser == GIVEN else rows.head(0)
        if "given_conllu" in whole:
            rows = whole[whole.corpus == name]
            trees = list(trees_in("".join(rows.given_conllu).splitlines(), name, strict=False))
        else:
            rows = rows[rows.period.notna()]
            trees = [results.trees(name, self._parser)[sent_id] for sent_id in rows.sent_id]
        self._rows, self._graphs = rows.reset_index(drop=True), Graphs(trees)
        metadata = metadata_of(self._rows)
        self._metadata = [column for column in metadata if column not in ("year", "author")]
        about = {"year": decimal_years(self._rows.date), "document": self._rows.document}
        #: What the test knows of each sentence.
        self.sentences = metadata.assign(**about, author=authors_of(self._rows, self._params.cluster))

    @cached_property
    def patterns(self) -> Patterns:
        return count_patterns(self._graphs)

    def test(self, sentences: pd.DataFrame) -> tuple[PooledPatterns, pd.DataFrame]:
        """The test with these dates, and its table of changes."""
        test = PooledPatterns(sentences, self.patterns.hits, self.patterns.envelopes, alpha=self._params.alpha)
        return test, test.changes(self.patterns.table.family, recorded(sentences, self._params.adjust_for))

    @cached_property
    def _tested(self) -> tuple[PooledPatterns, pd.DataFrame]:
        return self.test(self.sentences)

    @property
    def sizes(self) -> dict[str, Any]:
        counts = {"patterns": len(self.patterns.table), "tested": int(self._tested[1].p.notna().sum())}
        return counts | {"words": self._graphs.size - len(self._graphs), "parser": self._parser}

    @cached_property
    def discoveries(self) -> pd.DataFrame:
        """The patterns that change, the largest change first, each with the `rank` of the change that it is part of."""
        test, table = self._tested
        table = table[table.q < self._params.alpha].drop(columns="corpus").join(self.patterns.table, on="pattern")
        if table.empty:
            return typed([], COLUMNS)
        periods = pd.factorize(self._rows.period, sort=True)[0]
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
        first = leaders(
            self.patterns.hits[:, table.pattern], self.patterns.envelopes[:, table.pattern], topics, periods
        )
        ranks = table["size"][sorted(set(first))].rank(ascending=False, method="first")
        table = table.assign(rank=ranks[first].to_numpy(int), leads=table.index == first)

        hits, envelopes = self._summed(periods, table.pattern)
        shares = np.divide(hits, envelopes, out=np.full_like(hits, np.nan), where=envelopes > 0)
        starts = sorted(map(int, set(self._rows.period)))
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
        examples = [self._examples(row) if row.leads else {} for row in table.itertuples()]
        return typed(table.join(pd.DataFrame(examples)).sort_values("rank", kind="stable").to_dict("records"), COLUMNS)

    def _summed(self, groups: np.ndarray, patterns: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        members = indicators(groups).T
        return (members @ self.patterns.hits[:, patterns]).toarray(), (
            members @ self.patterns.envelopes[:, patterns]
        ).toarray()

    def _examples(self, pattern: Any) -> dict[str, str]:
        """A short sentence from each half of the tokens, as near its end as may be, with the token in brackets."""
        rows = self._rows.iloc[self.patterns.hits[:, [pattern.pattern]].nonzero()[0]].sort_values("date", kind="stable")
        found, count = {}, max(1, min(20, len(rows) // 10))
        for name, own in {"early_example": rows[:count], "late_example": rows[-count:]}.items():
            tree = self._graphs.trees[at := (own.length - _READABLE).abs().idxmin()]
            node = int(match(Graphs([tree]), parse_request(pattern.request))["id X"].iloc[0])
            words = " ".join(f"⟦{form}⟧" if place == node else form for place, form in enumerate(tree.forms, 1))
            found[name] = f"{self._rows.date[at][:4]}: {words}"
        return found

    def explanations(self) -> Iterator[dict[str, Any]]:
        """For each metric with a trend, what accounts for it; and for the first of those, two sentences."""
        results = self._results
        findings = results.findings[results.findings.corpus == self._name]
        findings = findings[findings.finding.isin([CHANGES, CONFOUNDED]) & (findings.q < self._params.alpha)]
        findings = findings[~findings.metric.isin(SLIGHT)]
        values = results.at_equal_length.query("corpus == @self._name").set_index("sent_id")
        measured = self._rows.sent_id.isin(values.index)
        sentences = self.sentences.assign(length=self._rows.length)[measured]
        counts = self._causes()[measured] if len(findings) else pd.DataFrame()
        for finding in findings.itertuples():
            own = self._rows.sent_id[measured].map(values[finding.metric])
            for number, row in enumerate(account_for(sentences, own, counts).to_dict("records")):
                pair = self._pair(own, counts[row["cause"]], row["effect"]) if not number else {}
                yield {"metric": finding.metric, **row, "slope": row["share"] * finding.slope} | pair

    def _causes(self) -> pd.DataFrame:
        """Each sentence's tokens of the study's constructions, and of the commonest patterns that change."""
        columns = {}
        for one in constructions_of(self._params).get(self._name, ()) if self._params.constructions else ():
            tokens, first = find_tokens(one, self._graphs), next(iter(one.variants))
            columns[f"{one.title}: “{first}”"] = np.bincount(
                tokens.tree[tokens.variant == first], minlength=len(self._graphs)
            )
        for row in self.discoveries.sort_values("new", ascending=False).head(_CAUSES).itertuples():
            name = f"{row.what} ({row.among})" if row.family == "order" else row.what
            columns.setdefault(name, self.patterns.hits[:, [row.pattern]].toarray().ravel())
        return pd.DataFrame(columns, self._rows.index)

    def _pair(self, values: pd.Series, counts: pd.Series, effect: float) -> dict[str, str]:
        """Two sentences of one length, with the cause and without it, that differ by about its effect."""
        table = pd.DataFrame({"value": values, "has": counts > 0, "length": self._rows.length[values.index]}).dropna()
        both = table.groupby("length").has.agg(lambda own: min(own.sum(), (~own).sum()))
        if not both.any():
            return {}
        own = table[
            table.length == min(both.index[both >= min(5, both.max())], key=lambda length: abs(length - _READABLE))
        ]
        plain = (own.value[~own.has] - own.value[~own.has].median()).abs().idxmin()
        marked = (own.value[own.has] - own.value[plain] - effect).abs().idxmin()
        return {"with_it": self._rows.sent_id[marked], "without_it": self._rows.sent_id[plain]}
