"""What a library must offer to split text into sentences and words, and to tag them."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from syntaxlab.dependency.sentences import Sentence


class TextPipeline(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever the results could: with the model, or its library."""

    @property
    def can_tag(self) -> bool:
        """If not, `tag` gives "_" for every word."""

    def segment(self, paragraphs: Iterable[str]) -> Iterator[list[Sentence]]:
        """The tokenized sentences of each paragraph, which together hold all of its text."""

    def tokenize(self, texts: Iterable[str]) -> Iterator[Sentence]:
        """Each text as one sentence."""

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        """A universal part of speech for each word of each sentence."""
