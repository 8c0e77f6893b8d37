"""The interface of a model that splits text into sentences and words, and tags them."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from syntaxlab.dependency.sentences import Sentence


class TextPipeline(Protocol):
    fingerprint: str  #: changes whenever the results could: with the model, or its library
    can_tag: bool  #: if not, `tag` gives "_" for every word

    def segment(self, paragraphs: Iterable[str]) -> Iterator[list[Sentence]]:
        """The tokenized sentences of each paragraph, which together hold all of its text."""

    def tokenize(self, texts: Iterable[str]) -> Iterator[Sentence]:
        """Each text as one sentence."""

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        """A universal part of speech for each word of each sentence."""
