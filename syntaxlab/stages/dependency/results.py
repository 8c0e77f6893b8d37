"""A finished run, read back: its metrics, its verdicts and its trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from syntaxlab import trends
from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError, suggest
from syntaxlab.names import CHANGES, CONFOUNDED, MOVES, OPAQUE, STANDARD_COLUMNS
from syntaxlab.query import DependencyTreebank
from syntaxlab.stages.dependency import analysing
from syntaxlab.stages.estimates import Estimates
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.trends.rows import metric_columns, parser_means


@dataclass(frozen=True, kw_only=True)
class Example:
    """A sentence with each parser's tree and value. `disputed` has the positions whose heads they disagree on."""

    sent_id: str
    text: str
    date: str
    document: str
    unit: str
    trees: dict[str, Tree]
    values: dict[str, float]
    disputed: frozenset[int]


class Results:
    """The metrics and trees of a run folder, with their trends, for the explorer and the report. It needs no parser."""

    def __init__(self, study: Study) -> None:
        self.study, self.table = study, study.read("metrics")
        self.metrics = metric_columns(self.table)
        #: The parsers of each corpus.
        self.parsers = {name: list(rows.parser.unique()) for name, rows in self.table.groupby("corpus", sort=False)}
        self._trees: dict[tuple[str, str], dict[str, Tree]] = {}

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        return analysing.run_test(self.study, self.table)

    @cached_property
    def votes(self) -> pd.DataFrame:
        return analysing.vote(self.study, self.verdicts)

    @cached_property
    def effects(self) -> pd.DataFrame:
        return analysing.effects(self.study, self.table)

    @cached_property
    def pooled(self) -> Estimates:
        """The pooled test on the mean of the parsers, from which the findings come."""
        metadata = [name for name in self.table.select_dtypes(exclude="number") if name not in STANDARD_COLUMNS]
        return Estimates(self._test, self.table, metadata=metadata, params=self.study.params)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """`pooled.findings`, with each metric's `group` of those that move together. A group's changes are one finding.

        The metric that `leads` its group is one with a change that no confound puts in doubt, if there is one.
        """
        table = self.pooled.findings.merge(self._test.groups().drop(columns="parser"))
        kinds = table.finding.map({CHANGES: 0, MOVES: 1, CONFOUNDED: 2})
        order = table.assign(kind=kinds, opaque=table.metric.isin(OPAQUE)).sort_values(["kind", "opaque", "q"])
        return table.assign(leads=~order.duplicated(["corpus", "group"]))

    def course(self) -> pd.DataFrame:
        """`trends.period_means` of each metric at equal sentence length: the points that go with `pooled.curves`."""
        params = self.study.params
        table = self.at_equal_length
        return trends.period_means(
            table, metrics=self.metrics, by_length=False, seed=params.seed, cluster=params.cluster
        )

    @cached_property
    def at_equal_length(self) -> pd.DataFrame:
        """Each tested sentence with its parsers' mean, as if all sentences had one length."""
        return self._test.at_equal_length()

    @cached_property
    def _test(self) -> trends.PooledMetrics:
        return analysing.pooled_test(self.study, parser_means(self.table))

    def trees(self, corpus: str, parser: str) -> dict[str, Tree]:
        """The measured trees, by `sent_id`."""
        if (corpus, parser) not in self._trees:
            path = self.study.folder / "parses" / f"{corpus}.{parser}.conllu"
            wanted = set(self.table.sent_id[(self.table.corpus == corpus) & (self.table.parser == parser)])
            current = path.exists() and RunFolder(self.study).agree("parses", "metrics", on="parsers")
            found = {tree.sent_id: tree for tree in read_conllu(path, only=wanted)} if current else {}
            if len(found) < len(wanted):
                raise UserError(f"{path} does not hold the trees that were measured. Run notebook 05 again.")
            self._trees[corpus, parser] = found
        return self._trees[corpus, parser]

    def treebank(self, corpus: str | None = None, parser: str | None = None) -> DependencyTreebank:
        """The measured trees, to be searched: by default those of the first corpus and its first parser."""
        corpus = corpus or next(iter(self.parsers))
        if corpus not in self.parsers or parser not in (None, *self.parsers[corpus]):
            name, choices = (parser, self.parsers[corpus]) if corpus in self.parsers else (corpus, list(self.parsers))
            raise UserError(f'The study has no "{name}". {suggest(str(name), choices)}')
        return DependencyTreebank(self.trees(corpus, parser or self.parsers[corpus][0]).values())

    def rows(self, corpus: str, length_bin: int, parsers: Sequence[str]) -> pd.DataFrame:
        table = self.table
        return table[(table.corpus == corpus) & table.length_bin.isin([length_bin]) & table.parser.isin(parsers)]

    def trend(self, corpus: str, metric: str, length_bin: int, parsers: Sequence[str]) -> tuple[pd.DataFrame, ...]:
        """For one cell: the period means of each parser and of their "mean", and each parser's verdict."""
        rows, verdicts, params = self.rows(corpus, length_bin, parsers), self.verdicts, self.study.params
        parts = {**dict(list(rows.groupby("parser", sort=False))), "mean": rows}
        means = [
            trends.period_means(part, metrics=[metric], seed=params.seed, cluster=params.cluster).assign(parser=name)
            for name, part in parts.items()
        ]
        own = (verdicts.corpus == corpus) & (verdicts.metric == metric) & (verdicts.length_bin == length_bin)
        return pd.concat(means, ignore_index=True), verdicts[own & verdicts.parser.isin(parsers)]

    def examples(
        self,
        corpus: str,
        metric: str,
        length_bin: int,
        parsers: Sequence[str],
        *,
        period: int,
        kind: str,
        count: int = 3,
    ) -> list[Example]:
        """A period's "typical" sentences (nearest its mean), its "lowest" or "highest", or the most "disputed"."""
        rows = self.rows(corpus, length_bin, parsers)
        rows = rows[rows.period.isin([period]) & rows[metric].notna()].astype({metric: float})
        sentences, values = parser_means(rows).set_index("sent_id"), rows.groupby("sent_id")[metric]
        mean, spread = sentences[metric], values.max() - values.min()
        # A sentence is typical only if the parsers agree that it is.
        rank = {"typical": (mean - mean.mean()).abs() + spread, "lowest": mean, "highest": -mean, "disputed": -spread}
        examples = []
        for sent_id in rank[kind].sort_values(kind="stable").index[:count]:
            row, trees = sentences.loc[sent_id], {parser: self.trees(corpus, parser)[sent_id] for parser in parsers}
            heads = zip(*(tree.heads for tree in trees.values()), strict=True)
            unit = row.get(self.study.params.cluster)
            examples.append(
                Example(
                    sent_id=sent_id,
                    text=row.text,
                    date=row.date,
                    document=row.document,
                    unit=unit if isinstance(unit, str) and unit != row.document else "",
                    trees=trees,
                    values=rows[rows.sent_id == sent_id].set_index("parser")[metric].to_dict(),
                    disputed=frozenset(position for position, found in enumerate(heads, 1) if len(set(found)) > 1),
                )
            )
        return examples
