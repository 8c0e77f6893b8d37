"""Notebook 10: discovery in a study's corpora, and what accounts for its metrics' trends."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab._io.errors import UserError, count_of, suggest
from syntaxlab._io.files import atomic_text, read_text
from syntaxlab._io.logs import log
from syntaxlab._io.shelf import Shelf
from syntaxlab._io.tables import stacked, typed
from syntaxlab.constructions.discovery import READABLE, Discovery, leading
from syntaxlab.constructions.findings import with_names
from syntaxlab.constructions.pattern_counts import PatternCounts
from syntaxlab.constructions.patterns import construction_text
from syntaxlab.dependency.conllu import trees_in
from syntaxlab.dependency.trees import Tree
from syntaxlab.display.discoveries import in_words
from syntaxlab.names import CHANGES, CONFOUNDED, GIVEN, GIVEN_COLUMNS, SLIGHT
from syntaxlab.stages.choosing import countable, is_chosen
from syntaxlab.stages.counting import counted_trees
from syntaxlab.stages.results import Results
from syntaxlab.stages.stored import Stored
from syntaxlab.study import Study
from syntaxlab.study.constructions import constructions_of
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.trends.explanation import Account
from syntaxlab.trends.findings import without_names

EXPLANATION = {"metric": str, "cause": str} | dict.fromkeys(["share", "slope", "effect", "change"], float)
EXPLANATION |= {"with_it": str, "without_it": str}
_SHOWN = 5
_CAUSES = 150  # patterns that are tried


class Discoveries:
    """`table` has each pattern that changes. Those of one `rank` are one change, which the pattern that `leads` names.

    `explanations` has, for each metric with a trend, each `cause` with its `share` of the slope. `sizes` says for each
    corpus how many `patterns` were `tested`, in how many `words` of which `parser`'s trees, and whether their `source`
    is the "whole" corpus, a "random" part of it, or the metrics' "sample".
    """

    def __init__(self, study: Study) -> None:
        self.study, self.table = study, with_names(study.read("discoveries"))
        self.explanations = study.read("explanations")
        self.sizes = RunFolder(study).facts("discoveries")["sizes"]

    def __repr__(self) -> str:
        found = f"{count_of(self.table.leads.sum(), 'change')}, in {count_of(len(self.table), 'pattern')}"
        return "\n".join([found, *map(in_words, self.changes().head(_SHOWN).itertuples())])

    def changes(self) -> pd.DataFrame:
        """The leading patterns, each with the others of its change as `also`."""
        return leading(self.table)

    def save(self) -> list[str]:
        """Write both tables into tables/, and return their names."""
        tables = {"discoveries": self.table.drop(columns="pattern"), "explanations": self.explanations}
        for name, table in tables.items():
            self.study.save_table(name, table)
        return list(tables)

    def save_construction(self, rank: int, path: str | Path, *, corpus: str | None = None) -> Path:
        """Write a change as a construction's file, which a study can list under `constructions`."""
        path, corpus = Path(path).expanduser().with_suffix(".yml"), corpus or next(iter(self.sizes))
        if corpus not in self.sizes:
            raise UserError(f'The study has no corpus "{corpus}". {suggest(corpus, self.sizes)}')
        own = self.table[(self.table.corpus == corpus) & self.table.leads]
        if rank not in set(own["rank"]):
            raise UserError(f"{corpus} has {count_of(len(own), 'change')}, and none of the rank {rank}.")
        text = construction_text(own[own["rank"] == rank].iloc[0], language=self.study.params.corpora[corpus].language)
        if path.exists() and read_text(path) != text:
            raise UserError(f"{path} is there already, and is not overwritten. Choose another name.")
        with atomic_text(path) as file:
            file.write(text)
        return path


def discover(study: Study) -> Discoveries:
    """Count and test the patterns of each corpus, explain each metric's trend by them, and save both tables.

    A corpus that came with trees is counted whole. With `parsers: auto`, the sentences are those in which constructions
    are counted. With parsers that the study names, they are the metrics' sample, as the first one parsed it.
    """
    results, folder = Results(study), RunFolder(study)
    tables = ("discoveries", "explanations")
    is_stored = all(folder.is_current(name) and (study.folder / f"{name}.parquet").exists() for name in tables)
    if not is_stored:
        _find(results)
    Stored(study, "discoveries").read(partial(_find, results))
    discoveries = Discoveries(study)
    for name, own in discoveries.sizes.items():
        log.info(f"{name}: tested {own['tested']:,} of {own['patterns']:,} patterns in {own['words']:,} words.")
    discoveries.save()
    return discoveries


def _find(results: Results) -> None:
    corpora = {name: discovery_in(results, name) for name in results.parsers}
    found = stacked({name: corpus.discoveries for name, corpus in corpora.items()}, "corpus")
    causes = {name: explanations(results, name, own) for name, own in corpora.items()}
    explained = stacked({name: typed(list(rows), EXPLANATION) for name, rows in causes.items()}, "corpus")
    sizes = {name: corpus.sizes | _source_of(results, name) for name, corpus in corpora.items()}
    RunFolder(results.study).store("discoveries", found, sizes=sizes)
    RunFolder(results.study).store("explanations", explained)
    Stored(results.study, "discoveries").write({}, saved=())


def discovery_in(results: Results, name: str) -> Discovery:
    params = results.study.params
    if is_chosen(results.study, name):
        rows, trees = counted_trees(results.study, name)
        rows, numbered, places = rows.drop(["tokens", "text"]), trees.numbered(), np.cumsum(rows.flags) - 1
        counts = PatternCounts(
            without_names(rows, params.named_columns),
            lambda own: numbered(places[own.index]),
            label=f"Counting the patterns of {name}",
            cluster=params.cluster,
        )
    else:
        counts = _measured_patterns(results, name)
    return Discovery(counts, alpha=params.alpha, adjust=params.adjust_for)


def _measured_patterns(results: Results, name: str) -> PatternCounts:
    """In trees that have metrics."""
    params, parser = results.study.params, _parser_of(results, name)
    whole = results.study.scan("sentences") if parser == GIVEN else None
    if whole and "given_conllu" in whole:
        scan = countable(whole.where(corpus=name)).drop({*GIVEN_COLUMNS, "tokens", "text"} - {"given_conllu"})
        scan = without_names(scan, params.named_columns)
    else:
        scan = results.scan.where(corpus=name, parser=parser).keep(["period"], lambda rows: rows.period.notna())
        scan = scan.drop(scan.blank.select_dtypes("number").columns.difference(["period", "length"]))

    def trees(rows: pd.DataFrame) -> list[Tree]:
        if "given_conllu" in rows:
            return list(trees_in("".join(rows.given_conllu.tolist()).split("\n"), name, strict=False))
        return results._trees_of(name, parser, rows.sent_id.tolist())

    wanted = constructions_of(params).get(name, []) if params.constructions else []
    label = f"Counting the patterns of {name}"
    return PatternCounts(scan, trees, label=label, cluster=params.cluster, constructions=wanted)


def _parser_of(results: Results, name: str) -> str:
    return GIVEN if GIVEN in results.parsers[name] else results.parsers[name][0]


def _source_of(results: Results, name: str) -> dict[str, str]:
    if is_chosen(results.study, name):
        choice = RunFolder(results.study).facts("choice")["corpora"][name]
        return {"parser": choice["parser"], "source": "random" if choice["sentences"] else "whole"}
    parser = _parser_of(results, name)
    return {"parser": parser, "source": "whole" if parser == GIVEN else "sample"}


def explanations(results: Results, corpus: str, discovery: Discovery) -> Iterator[dict[str, Any]]:
    """For each metric with a trend, its causes; and for the first of those, two sentences."""
    findings = results.findings[results.findings.corpus == corpus]
    findings = findings[findings.finding.isin([CHANGES, CONFOUNDED]) & (findings.q < results.study.params.alpha)]
    slopes = findings[~findings.metric.isin(SLIGHT)].set_index("metric").slope
    if slopes.empty:
        return
    counts = _measured_patterns(results, corpus) if is_chosen(results.study, corpus) else discovery.counts
    causes, columns = dict(counts.named), dict(zip(counts.table.request, counts.columns.hits, strict=True))
    found = discovery.discoveries[discovery.discoveries.request.isin(columns)]
    for row in found.sort_values("new", ascending=False, kind="stable").head(_CAUSES).itertuples():
        name = f"{row.what} ({row.among})" if row.family == "order" else row.what
        causes.setdefault(name, columns[row.request])

    table = results._at_equal_length.where(corpus=corpus).select_present(["sent_id", *slopes.index])
    shelf, parts, sizes = Shelf(table.folder, packed=True), [], np.zeros((len(counts.texts), len(slopes)))
    for block, values in counts.beside(table):
        measured = values.notna().any(axis="columns").to_numpy()
        np.add.at(sizes, block.rows.text, values.notna().to_numpy(float))
        parts.append(
            shelf.put((block.rows[measured], values[measured], block.counts[:, list(causes.values())][measured]))
        )
    accounts = {
        metric: Account(counts.texts, own, list(causes)) for metric, own in zip(slopes.index, sizes.T, strict=True)
    }
    for rows, values, tokens in (get() for get in parts):
        tokens = tokens.toarray()
        for metric, account in accounts.items():
            account.add(rows, values[metric].to_numpy(float), tokens)

    for metric, account in accounts.items():
        for number, row in enumerate(account.shares().to_dict("records")):
            pair, both, at = {}, account.with_and_without(row["cause"]), list(causes).index(row["cause"])
            if not number and both.any():
                length = min(both.index[both >= min(5, both.max())], key=lambda length: abs(length - READABLE))
                own = [
                    rows.assign(value=values[metric], has=tokens[:, [at]].toarray().ravel() > 0)[rows.length == length]
                    for rows, values, tokens in (get() for get in parts)
                ]
                pair = _pair(pd.concat(own).dropna(), row["effect"])
            yield {"metric": metric, **row, "slope": row["share"] * slopes[metric]} | pair


def _pair(rows: pd.DataFrame, effect: float) -> dict[str, str]:
    """Of sentences of one length, one with the cause and one without it, that differ by about its effect."""
    plain = (rows.value[~rows.has] - rows.value[~rows.has].median()).abs().round(9).idxmin()
    marked = (rows.value[rows.has] - rows.value[plain] - effect).abs().round(9).idxmin()
    return {"with_it": rows.sent_id[marked], "without_it": rows.sent_id[plain]}
