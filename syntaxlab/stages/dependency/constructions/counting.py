"""Parsing the sentences that a study's constructions need, and storing their tokens."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.dates import years
from syntaxlab.dependency.comments import commented_trees, metadata_of
from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.trees import Tree
from syntaxlab.dependency.writing import as_conllu, write_treebank
from syntaxlab.errors import UserError, count_of
from syntaxlab.files import atomic_text
from syntaxlab.logs import log
from syntaxlab.metrics.flat import faults_of
from syntaxlab.parsers import Parser
from syntaxlab.parsers.imported import ImportedParser
from syntaxlab.query.constructions.accuracy import not_found, reliability
from syntaxlab.query.constructions.definitions import Construction
from syntaxlab.query.constructions.tokens import find_tokens
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.hints import hints
from syntaxlab.query.tokens import POSITION, authors_of, position_in, with_metadata
from syntaxlab.stages.dependency.constructions.choosing import (
    candidates_of,
    constructions_of,
    countable,
    draw,
    parsers_for,
)
from syntaxlab.stages.dependency.constructions.familiarity import training_counts, unseen_words
from syntaxlab.stages.dependency.constructions.results import FOLDER, Constructions, write_tables
from syntaxlab.stages.dependency.models import Given, Panel, held_out_las
from syntaxlab.stages.dependency.normalising import as_read, normalised_trees
from syntaxlab.stages.dependency.parsing import check_names, parsed_tables
from syntaxlab.stages.dependency.tagging import VerbFilter
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder

_BATCH = 10_000  # sentences whose trees are in memory at a time
_COVERED = 0.95  # of the sentences must be in a parser's imported file, or those that are would be a biased sample
_OWN = ["row", "parser", "context", "variant", "query", "new", *POSITION]
_KINDS = dict.fromkeys(("row", "node", "word_at", "start", "stop", "verb_at"), int) | {"new": bool}
_WORD = r"[^\t]*[^\W_][^\t]*"


def count_constructions(study: Study, panel: Panel) -> Constructions:
    """Find the tokens of the study's `constructions` with each parser, and save them and their trees.

    The sentences are of all lengths. Where a construction names its `words`, only the sentences that have one are
    parsed. Of more than `construction_sentences`, that many are drawn. A sentence to which one parser gives no valid
    tree is left out for all, and listed in tables/constructions_left_out.csv.
    """
    check_names(panel)
    wanted, sentences, folder = constructions_of(study.params), study.read("sentences"), RunFolder(study)
    corpora = [
        _Corpus(study, name, sentences[sentences.corpus == name], own, parsers_for(study, name, panel[name], own))
        for name, own in wanted.items()
    ]
    tokens = pd.concat([corpus.tokens() for corpus in corpora], ignore_index=True)
    tokens = tokens.fillna(dict.fromkeys(tokens.select_dtypes(["object", "string"]), ""))
    left_out = [row for corpus in corpora for row in corpus.left_out]
    study.save_table(
        "constructions_left_out", pd.DataFrame(left_out, columns=["corpus", "parser", "sent_id", "problem"])
    )
    if lost := len({sent_id for _, _, sent_id, _ in left_out}):
        log.info(f"Left out for lack of a valid tree: {count_of(lost, 'sentence')}, in constructions_left_out.csv.")

    denominators = pd.concat([table for corpus in corpora for table in corpus.denominators()], ignore_index=True)
    folder.store("denominators", denominators)
    definitions = {one.name: _definition(one) for own in wanted.values() for one in own}
    parsers = {corpus.name: [parser.name for parser in corpus.parsers] for corpus in corpora}
    familiarity = {
        "las": held_out_las({corpus.name: corpus.parsers for corpus in corpora}),
        "unseen": [row for corpus in corpora for row in corpus.unseen_words()],
        "training": [
            row for corpus in corpora for row in training_counts(corpus.name, corpus.parsers, wanted[corpus.name])
        ],
    }
    folder.store("tokens", tokens, definitions=definitions, parsers=parsers, **familiarity)
    found = Constructions(study)
    folder.record_files(FOLDER, [*write_tables(found), *(name for corpus in corpora for name in corpus.files)])
    return found


def _definition(construction: Construction) -> dict[str, Any]:
    """What the report says of it. It is stored, so that a run opens without the user's file."""
    names = ("title", "definition", "envelope", "words", "traps", "text")
    about = {name: getattr(construction, name) for name in names}
    about["examples"] = {name: construction.examples.get(name, ()) for name in construction.variants}
    about["unreliable"] = bool(not_found(construction))
    return about | {"variants": list(construction.variants), "reliability": reliability(construction)}


@dataclass(frozen=True)
class _Sample:
    construction: Construction
    candidates: pd.Index
    drawn: pd.Index


class _Corpus:
    """One corpus's `countable` sentences."""

    def __init__(
        self, study: Study, name: str, sentences: pd.DataFrame, wanted: Sequence[Construction], parsers: list[Parser]
    ) -> None:
        self._study, self.name, self.parsers = study, name, parsers
        self.files: list[str] = []
        self.left_out: list[tuple[str, ...]] = []
        rows = countable(sentences)
        self._rows = rows.drop(columns=["removed_by", "tagged", "sampled"])
        self._authors = authors_of(rows, study.params.cluster)
        most = "all" if all(isinstance(one, Given) for one in parsers) else study.params.construction_sentences
        self._samples = []
        for construction in wanted:
            candidates = candidates_of(rows, construction.words)
            drawn = draw(candidates, most=most, seed=study.params.seed)
            self._samples.append(_Sample(construction, candidates.index, drawn))
        if any(isinstance(parser, ImportedParser) for parser in parsers):
            self._check_imports()

    def tokens(self) -> pd.DataFrame:
        """Each parser's tokens. Its trees are written on the way."""
        found: list[dict[str, Any]] = []
        lacks: dict[str, set[str]] = {}  # for each construction, the labels that no batch has
        with ExitStack() as stack:
            files = [stack.enter_context(atomic_text(self._path(parser.name))) for parser in self.parsers]
            for rows in self._batches():
                tables = parsed_tables(self._study, self.name, rows, self.parsers, what=self.name, crashed=[])
                for parser, file, trees in zip(self.parsers, files, self._valid(tables), strict=True):
                    file.writelines(map(as_conllu, trees.values()))
                    graphs = Graphs(normalised_trees(self._study.params, self.name, list(trees.values())))
                    for sample in self._samples:
                        found += [token | {"parser": parser.name} for token in _tokens(sample, trees, graphs)]
                        name, own = sample.construction.name, _hints(sample.construction, graphs)
                        lacks[name] = lacks.get(name, own) & own
        tokens = pd.DataFrame(found, columns=None if found else _OWN).astype(_KINDS)
        for construction in (sample.construction for sample in self._samples):
            seen = set(tokens.variant[tokens.context == construction.name])
            if unseen := [f'"{variant}"' for variant in construction.variants if variant not in seen]:
                problem = f"{self.name}: {construction.name} has no token of {' or '.join(unseen)}."
                log.info(" ".join([problem, *sorted(lacks.get(construction.name, ()))]))
        return self._described(tokens)

    def denominators(self) -> Iterator[pd.DataFrame]:
        """For each construction, period and author: the corpus's size, and how much of it was parsed."""
        rows = self._rows
        words, lost = rows.tokens.astype(object).str.count(_WORD), rows.sent_id.isin([row[2] for row in self.left_out])
        keys = [rows.period.astype(int), self._authors.replace("", None).fillna(rows.document).rename("author")]
        for sample in self._samples:
            candidate, parsed = rows.index.isin(sample.candidates), rows.index.isin(sample.drawn) & ~lost
            counts = {"sentences": 1, "words": words, "candidates": candidate, "candidate_words": words * candidate}
            table = pd.DataFrame(counts | {"parsed": parsed, "parsed_words": words * parsed}).groupby(keys).sum()
            table = table.reset_index().assign(corpus=self.name, context=sample.construction.name)
            yield table[["corpus", "context", *table.columns[:-2]]]

    def unseen_words(self) -> list[dict[str, Any]]:
        parsed = self._rows[np.any([self._rows.index.isin(sample.drawn) for sample in self._samples], axis=0)]
        return unseen_words(self.name, self.parsers, as_read(self._study.params, self.name, parsed))

    def _batches(self) -> Iterator[pd.DataFrame]:
        """Each construction adds the sentences that those before it did not need, so a new one repeats no parse."""
        done, tagger = pd.Index([], dtype=int), VerbFilter(self._study, self.name)
        for sample in self._samples:
            new, done = sample.drawn.difference(done), done.union(sample.drawn)
            for start in range(0, len(new), _BATCH):
                rows = self._rows.loc[new[start : start + _BATCH]]
                tagger(rows)
                tags = [tagger.tags.pop(row) for row in rows.index]
                yield rows.drop(columns="tokens").assign(words=rows.tokens.str.split("\t"), tags=tags)

    def _valid(self, tables: Iterator[pd.DataFrame]) -> list[dict[int, Tree]]:
        """Each parser's trees by their rows, without the sentences that any parser failed on."""
        found, invalid = [], set()
        for parser, table in zip(self.parsers, tables, strict=True):
            trees = dict(zip(table.index, commented_trees(table, cluster=self._study.params.cluster), strict=True))
            for (row, tree), fault in zip(trees.items(), faults_of(list(trees.values())), strict=True):
                if fault and not isinstance(parser, Given):  # a treebank's own trees can be searched as they are
                    invalid.add(row)
                    self.left_out.append((self.name, parser.name, tree.sent_id, fault))
            found.append(trees)
        return [{row: tree for row, tree in trees.items() if row not in invalid} for trees in found]

    def _described(self, tokens: pd.DataFrame) -> pd.DataFrame:
        order = {sample.construction.name: at for at, sample in enumerate(self._samples)}
        tokens = tokens.sort_values(["row", "node"], kind="stable")
        tokens = tokens.sort_values("context", key=lambda names: names.map(order), kind="stable", ignore_index=True)
        about = self._rows.loc[tokens.row].reset_index(drop=True)
        tokens = tokens.join(about[["corpus", "sent_id", "document", "date", "period", "length"]])
        tokens = tokens.assign(year=years(about.date), author=self._authors[tokens.pop("row")].to_numpy())
        return with_metadata(tokens, metadata_of(about))

    def _check_imports(self) -> None:
        """Write the sentences for other parsers, and pass over a file that was not made from them."""
        path, sentences = self._path("sentences"), [tree for rows in self._batches() for tree in trees_of(rows)]
        write_treebank(sentences, path)
        cure = f"Have it parse {path} too, and add those trees to its file."
        for parser in [one for one in self.parsers if isinstance(one, ImportedParser)]:
            lacking = sum(found.heads[0] < 0 for found in parser.parse([tree.sentence for tree in sentences]))
            if lacking > (1 - _COVERED) * len(sentences):
                problem = f"{parser.path} lacks {lacking:,} of the {len(sentences):,} sentences for the constructions"
                if len(self.parsers) == 1:
                    raise UserError(f"{problem}. {cure}")
                log.warning(f"{problem}, and is not used here. {cure}")
                self.parsers.remove(parser)

    def _path(self, name: str) -> Path:
        self.files.append(f"{self.name}.{name}.conllu")
        return self._study.folder / FOLDER / self.files[-1]


def _tokens(sample: _Sample, trees: dict[int, Tree], graphs: Graphs) -> list[dict[str, Any]]:
    """A row for each token in those of the trees that were drawn for this construction."""
    construction, rows, tokens = sample.construction, pd.Index(list(trees), dtype=int), []
    found = find_tokens(construction, graphs)
    found = found.assign(tree=rows[found.tree]).fillna(0)
    for token in found[found.tree.isin(sample.drawn)].to_dict("records"):
        tree, variant = trees[token["tree"]], token["variant"]
        ids = {key[3:]: value for key, value in token.items() if key.startswith("id ") and value}
        about = {"row": token["tree"], "context": construction.name, "variant": variant, "query": variant}
        about["new"] = variant == next(iter(construction.variants))
        about |= position_in(tree, token["node"], ids.values(), _verb(tree, ids.get("V", 0)))
        about |= {f"match {name}": tree.forms[at - 1] for name, at in ids.items()}
        tokens.append(about | {f"lemma {name}": tree.column("lemmas")[at - 1] for name, at in ids.items()})
    return tokens


def _verb(tree: Tree, node: int) -> int:
    """The node, or its copula: in "shall be free", Universal Dependencies makes "free" the head."""
    arcs = enumerate(zip(tree.heads, tree.relations, strict=True), 1)
    return next((word for word, arc in arcs if arc == (node, "cop")), node)


def _hints(construction: Construction, graphs: Graphs) -> set[str]:
    return {hint for requests in construction.variants.values() for one in requests for hint in hints(graphs, one)}
