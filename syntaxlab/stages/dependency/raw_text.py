"""Parsing sentences from their raw text, as a study does: one tokenization, then each parser."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.sentences import Sentence, multiword_cell
from syntaxlab.dependency.trees import Tree
from syntaxlab.evaluation.alignment import characters, compact
from syntaxlab.parsers import Parser
from syntaxlab.parsers.imported import ImportedParser
from syntaxlab.stages.dependency.annotating import Annotator
from syntaxlab.stages.dependency.models import text_pipeline
from syntaxlab.stages.dependency.normalising import normalised
from syntaxlab.stages.dependency.parsing import parse_rows
from syntaxlab.study import Study
from syntaxlab.text.protocol import TextPipeline


class RawText:
    """For one corpus of a study. Each text is tokenized and lemmatized once, and parsed once by each parser."""

    def __init__(self, study: Study, corpus: str) -> None:
        self._study, self._corpus = study, corpus
        self._annotator = Annotator(study, corpus)
        self._sentences: dict[str, Sentence] = {}
        self._trees: dict[str, dict[str, Tree]] = {}

    def parse(self, parser: Parser, texts: Sequence[str], what: str) -> list[Tree | None]:
        """A tree for each text. An imported file has its own words, and None for a text that it lacks."""
        if isinstance(parser, ImportedParser):
            if parser.name not in self._trees:
                self._trees[parser.name] = {characters(parsed): parsed for parsed in reversed(parser.trees)}
            return [self._trees[parser.name].get(compact(text)) for text in texts]
        trees, texts = self._trees.setdefault(parser.name, {}), [" ".join(text.split()) for text in texts]
        if new := [text for text in dict.fromkeys(texts) if text not in trees]:
            rows = pd.DataFrame(
                [(s.text, list(s.words), list(s.tags), multiword_cell(s.multiword)) for s in self._tokenized(new)],
                columns=["text", "words", "tags", "multiword"],
            ).assign(sent_id=new)
            found = parse_rows(self._study, self._corpus, parser, rows, f"{self._corpus}, {what},")
            table = rows.assign(heads=found.heads, relations=found.relations, **self._annotator.columns(rows, found))
            trees.update(zip(new, trees_of(table.assign(sent_id="")), strict=True))
        return [trees[text] for text in texts]

    def _tokenized(self, texts: list[str]) -> list[Sentence]:
        new = [text for text in texts if text not in self._sentences]
        sentences = list(self._pipeline.tokenize(new))
        read = normalised(self._study.params, self._corpus, sentences)
        for text, sentence, tags in zip(new, sentences, self._pipeline.tag(read), strict=True):
            self._sentences[text] = replace(sentence, tags=tags)
        return [self._sentences[text] for text in texts]

    @cached_property
    def _pipeline(self) -> TextPipeline:
        return text_pipeline(self._study.params, self._corpus, self._study.folder)
