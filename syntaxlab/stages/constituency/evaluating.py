"""Scores of the study's constituency models and imported trees, on the test part of its treebank."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from syntaxlab.errors import UserError, suggest
from syntaxlab.evaluation import brackets
from syntaxlab.evaluation.bracket_files import aligned
from syntaxlab.evaluation.intervals import intervals
from syntaxlab.evaluation.structures import impossible
from syntaxlab.logs import log
from syntaxlab.names import SENTENCE_ENDS
from syntaxlab.penn import write_psd
from syntaxlab.penn.bracketing import Bracketing, function_tags
from syntaxlab.penn.marks import marked
from syntaxlab.penn.segments import clauses, joined, with_possessives
from syntaxlab.query import exclude_verbs
from syntaxlab.query.corpussearch.limits import check_labels
from syntaxlab.stages.constituency.contexts import as_treebank, classified, contexts_of, named_query
from syntaxlab.stages.constituency.files import section_of
from syntaxlab.stages.constituency.matching import Mistake, mistakes, paired_hits, query_scores
from syntaxlab.stages.constituency.parsing import load_model, parse_sentences
from syntaxlab.stages.constituency.reviewing import sentence_counts
from syntaxlab.stages.constituency.training import train_fold
from syntaxlab.stages.constituency.treebank import PreparedTreebank, documents_of, fold_parts, from_rows, rows_of
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tables import stacked
from syntaxlab.trends.powered import corrected_coverage

_LEAST_TOKENS = 30  # of a period, for its true rate to be known


class BracketEvaluation:
    """Making it parses the test part with each model, into treebank/test.MODEL.psd.

    `models` names them, and the imported trees. The first is the study's parser, which a method uses unless told.
    """

    def __init__(self, study: Study) -> None:
        self._study, self._section, self._contexts = study, section_of(study), contexts_of(study)
        section, self._treebank = self._section, PreparedTreebank(study)
        self._rows = rows_of(self._treebank, "test")
        self._gold = from_rows(self._rows)
        self._parsed: dict[str, list[Bracketing]] = {}
        self._hits: dict[str, pd.DataFrame] = {}
        for name, path in section.imported.items():
            gold = [(sentence, "") for sentence in self._gold]
            pairs = aligned(gold, Path(path), keep=section.function_tags, gold_name="treebank/test.psd")
            self._parsed[name] = [replace(found, sent_id=own.sent_id) for own, found in pairs]
        self._tags = {name: _tags_in(sentences) for name, sentences in self._parsed.items()}
        names = dict.fromkeys(filter(None, [section.main_parser, *section.models]))
        parsers = [load_model(study, name) for name in names]
        self._parsers = {parser.name: parser for parser in parsers}
        self.models = [*self._parsers, *section.imported]
        if not self.models:
            raise UserError("There is nothing to score. Give the study historical.models, a parser, or imported trees.")
        for name, parser in self._parsers.items():
            if seen := sorted(set(parser.texts) & set(self._rows.source)):
                log.warning(f"{name} has seen test texts in training, such as {seen[0]}. Its scores are too high.")
            found = parse_sentences(study, parser, [one.words for one in self._gold], whole=True, what="the test part")
            self._parsed[name] = [replace(one, sent_id=own.sent_id) for one, own in zip(found, self._gold, strict=True)]
            self._tags[name], mark = set(parser.function_tags), [marked(parser.function_tags)]
            write_psd((one.tree(mark) for one in self._parsed[name]), study.folder / "treebank" / f"test.{name}.psd")
        fingerprint = parsers[0].fingerprint if parsers else None
        RunFolder(study).record("evaluated", models=self.models, fingerprint=fingerprint)
        self._counts = {name: brackets.count_brackets(self._pairs(name)) for name in self.models}

    def __repr__(self) -> str:
        return f"{', '.join(self.models)} on {len(self._gold):,} test sentences with {self._rows.length.sum():,} words"

    def scores(self) -> pd.DataFrame:
        """Tagging accuracy (`pos`) and evalb's scores, with 95% intervals from resampling letters (Tables 3 and 5)."""
        rows, documents = [], pd.factorize(pd.Series(documents_of(self._rows)))[0]
        units = documents if documents.max() >= 20 else np.arange(len(documents))
        for name in self.models:
            counts = self._counts[name][0]
            ends = intervals(counts.groupby(units).sum(), brackets.shares, seed=self._study.params.seed)
            row = {"model": name, "function_tags": bool(self._tags[name])} | brackets.shares(counts.sum())
            rows.append(row | {key: ends[key] for key in ("f1_low", "f1_high", "pos_low", "pos_high")})
        return pd.DataFrame(rows)

    def confusions(self, model: str | None = None) -> pd.DataFrame:
        """The wrong tags, the commonest first."""
        return brackets.confusions(self._pairs(self._name(model)))

    def function_tags(self) -> pd.DataFrame:
        """Each function tag's scores on the brackets that match (Table 6)."""
        tags = {name: own.reset_index(names="tag") for name, (_, own) in self._counts.items() if self._tags[name]}
        tables = {name: own.assign(**brackets.shares(own)) for name, own in tags.items()}
        return stacked(tables, "model", columns=["tag", "gold", "system", "match", "precision", "recall", "f1"])

    def queries(self) -> pd.DataFrame:
        """Each query's scores (Table 7) on the treebank's own sentences, and for the study's parser on EEBO's kind.

        A model that lacks a function tag which the queries need is passed over, with the reason.
        """
        tables = {}
        for name in self.models:
            try:
                tables[name, "treebank"] = query_scores(self._paired(name), self._contexts)
            except UserError as error:
                log.info(str(error))
                continue
            if name == self.models[0] and name in self._parsers:
                tables[name, "as in EEBO"] = query_scores(self._resegmented(name), self._contexts)
        if not tables:
            raise UserError("No model can answer the study's queries. Train one with the function tags that they need.")
        return stacked(tables, "model", "sentences")

    def mistakes(self, model: str | None = None, *, count: int = 6) -> list[Mistake]:
        """The shortest sentences with a miss or a false alarm, for `views.mistakes`."""
        name = self._name(model)
        return mistakes(self._paired(name), self._gold, self._parsed[name], count)

    def impossible(self, model: str | None = None) -> pd.DataFrame:
        """Structures that the training part never has, counted in the gold test trees and in the parsed ones."""
        train = from_rows(rows_of(self._treebank, "train"))
        return impossible(train, {"gold": self._gold, "parsed": self._parsed[self._name(model)]})

    def folds(self) -> pd.DataFrame:
        """Train and score a model for each of the `folds`. `measure` is pos, f1, or a query's name for its F1."""
        rows = []
        for number in range(1, self._section.folds + 1):
            parser = load_model(self._study, str(train_fold(self._study, self._treebank, number)))
            gold = from_rows(rows_of(self._treebank, "test", fold_parts(self._study, self._treebank, number)))
            found = parse_sentences(self._study, parser, [one.words for one in gold], whole=True, what=f"fold {number}")
            counts = brackets.count_brackets(zip(gold, found, strict=True))[0].sum()
            shares = brackets.shares(counts)
            rows += [(number, "pos", counts.words, shares["pos"]), (number, "f1", counts.gold, shares["f1"])]
            if parser.function_tags:
                scores = query_scores(paired_hits(gold, found, self._contexts), self._contexts)
                rows += [(number, row.query, row.gold, row.f1) for row in scores.itertuples()]
        return pd.DataFrame(rows, columns=["fold", "measure", "gold", "percent"])

    def coverage(self, model: str | None = None, *, draws: int = 1000) -> pd.DataFrame:
        """Whether corrected rates can be trusted: `trends.corrected_coverage` on the test part, for the first context.

        The sample has `review_size` sentences, but at most a third of those that the `review_query` finds.
        """
        section, context = self._section, dict([next(iter(self._contexts.items()))])
        parsed, gold = as_treebank(self._parsed[self._name(model)]), as_treebank(self._gold)
        names = parsed.search(named_query(section.review_query)).table.sent_id.drop_duplicates()
        hits = (exclude_verbs(classified(one, context), section.exclude_verbs) for one in (parsed, gold))
        found, right = (sentence_counts(own, names) for own in hits)
        years = self._rows.year.iloc[names.astype(int)].to_numpy(float, na_value=np.nan)
        table = found.join(right.add_prefix("gold_"))
        table = table.assign(period=years // section.review_period_width * section.review_period_width).dropna()
        size = min(section.review_size, len(table) // 3)
        found = corrected_coverage(table.astype({"period": int}), size=size, draws=draws, seed=self._study.params.seed)
        return found[found.tokens >= _LEAST_TOKENS].assign(sentences=len(table), sample=size)

    def _name(self, model: str | None) -> str:
        if model and model not in self.models:
            raise UserError(f'There is no model "{model}". {suggest(model, self.models)}')
        return model or self.models[0]

    def _pairs(self, name: str) -> Iterator[tuple[Bracketing, Bracketing]]:
        return zip(self._gold, self._parsed[name], strict=True)

    def _paired(self, name: str) -> pd.DataFrame:
        if name not in self._hits:
            for query in (query for queries in self._contexts.values() for query in queries):
                check_labels(query, self._tags[name], f"the trees of {name}")
            self._hits[name] = paired_hits(self._gold, self._parsed[name], self._contexts)
        return self._hits[name]

    def _resegmented(self, name: str) -> pd.DataFrame:
        """Each letter is a paragraph, divided after . ! and ? and parsed as a book is."""
        gold, sentences = list(map(with_possessives, self._gold)), []
        for _, own in groupby(zip(documents_of(self._rows), gold, strict=True), key=lambda pair: pair[0]):
            words = joined([sentence for _, sentence in own]).words
            cuts = sorted({0, len(words), *(at + 1 for at, word in enumerate(words) if word in SENTENCE_ENDS)})
            longest = self._section.max_tokens  # a book would lose a longer sentence; here it is cut
            for start, stop in pairwise(cuts):
                sentences += [words[at : min(at + longest, stop)] for at in range(start, stop, longest)]
        found = parse_sentences(self._study, self._parsers[name], sentences, whole=False, what="it in EEBO's sentences")
        return paired_hits(gold, [clause for row in found for clause in clauses(row)], self._contexts)


def _tags_in(sentences: list[Bracketing]) -> set[str]:
    return {tag for label in {span.label for one in sentences for span in one.spans} for tag in function_tags(label)}
