"""A finished run's sentences measured again: without punctuation, with noise, and arc by arc."""

import random
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from syntaxlab import metrics
from syntaxlab.dependency.rows import sentences_of, trees_of
from syntaxlab.dependency.trees import Tree
from syntaxlab.evaluation.attacks import misread
from syntaxlab.metrics.more import without_punctuation
from syntaxlab.parsers.imported import ImportedParser
from syntaxlab.parsers.protocol import closing
from syntaxlab.stages.dependency.models import Given, Panel
from syntaxlab.stages.dependency.parsing import parse_rows
from syntaxlab.stages.dependency.results import Results
from syntaxlab.trends.rows import metric_columns

_NOISY = 300  # sentences of each length bin, at most


def _with_values_of(results: Results, rows: pd.DataFrame, trees: Iterable[Tree]) -> pd.DataFrame:
    """The rows with these trees' metrics and length for their own. Users' own metrics, which we lack, are dropped."""
    options = results.study.params.model_dump(include={"seed", "max_words"})
    found = metrics.measure(trees, more="omega" in results.metrics, **options).table
    about = rows.drop(
        columns=["length", *rows.select_dtypes("number").columns.difference(["period", "length_bin", "position"])]
    )
    return about.merge(found.filter(["sent_id", "length", *results.metrics]), on="sent_id")


class Remeasured:
    def __init__(self, results: Results) -> None:
        self.results = results
        self._shifts: dict[str, pd.DataFrame] = {}

    @cached_property
    def unpunctuated(self) -> pd.DataFrame:
        """The table of metrics without punctuation. Each sentence keeps its bin, and has its new length."""
        tables = [
            _with_values_of(self.results, rows, map(without_punctuation, self.results.trees(corpus, parser).values()))
            for (corpus, parser), rows in self.results.table.groupby(["corpus", "parser"], sort=False)
        ]
        return pd.concat(tables, ignore_index=True)

    def noise_shifts(self, panel: Panel) -> pd.DataFrame:
        """For the latest period's sentences, each metric with noise less the metric without: a table of metrics."""
        key = repr({corpus: [(one.name, one.fingerprint) for one in parsers] for corpus, parsers in panel.items()})
        if key not in self._shifts:
            self._shifts[key] = self._noise_shifts(panel)
        return self._shifts[key]

    def _noise_shifts(self, panel: Panel) -> pd.DataFrame:
        study, params, tables = self.results.study, self.results.study.params, []
        sample = study.read("sample").dropna(subset=["period", "length_bin"])
        for corpus, rows in sample[sample.sent_id.isin(self.results.table.sent_id)].groupby("corpus", sort=False):
            latest = rows[rows.period == rows.groupby("length_bin").period.transform("max")]
            latest = latest.sample(frac=1, random_state=params.seed).groupby("length_bin").head(_NOISY).sort_index()
            noisy = [
                misread(sentence, rate=params.noise_rate, chance=random.Random(f"{params.seed} {sent_id}"))
                for sent_id, sentence in zip(latest.sent_id, sentences_of(latest), strict=True)
            ]
            changed = latest.assign(text=[s.text for s in noisy], words=[list(s.words) for s in noisy], multiword="")
            changed = changed[changed.text != latest.text]
            for parser in panel.get(corpus, ()):
                if parser.name not in self.results.parsers[corpus] or isinstance(parser, Given | ImportedParser):
                    continue
                trees = {sent_id: self.results.trees(corpus, parser.name)[sent_id] for sent_id in latest.sent_id}
                if len(changed):
                    with closing(parser):
                        found = parse_rows(study, corpus, parser, changed, f"{corpus} with noise")
                    trees |= {tree.sent_id: tree for tree in trees_of(changed.join(found[["heads", "relations"]]))}
                clean = self.results.table[
                    (self.results.table.corpus == corpus) & (self.results.table.parser == parser.name)
                ]
                after = _with_values_of(self.results, clean, trees.values()).set_index("sent_id")
                names = metric_columns(after)
                after[names] = after[names].astype(float) - clean.set_index("sent_id").loc[after.index, names].astype(
                    float
                )
                tables.append(after.reset_index())
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def end_arcs(self) -> pd.DataFrame:
        """The arcs that `mdd` counts, in each bin's first and last period, with relations cut to their main type."""
        table, arcs = self.results.table.dropna(subset=["period", "length_bin", "mdd"]), []
        periods = table.groupby(["corpus", "length_bin"]).period
        ends = table[(table.period == periods.transform("min")) | (table.period == periods.transform("max"))]
        about = ["corpus", "parser", "length_bin", "period", "sent_id"]
        for row in ends[about].itertuples(index=False):
            words = (
                word
                for word in self.results.trees(row.corpus, row.parser)[row.sent_id]
                if word.head and not word.is_punct
            )
            arcs += [(*row, word.relation.partition(":")[0], abs(word.head - word.position)) for word in words]
        return pd.DataFrame(arcs, columns=[*about, "relation", "distance"])
