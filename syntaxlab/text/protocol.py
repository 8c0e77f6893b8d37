"""A tokenized sentence, and what a library must offer to make one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """The one tokenization that all parsers share. `tags` are universal parts of speech, once tagged."""

    text: str
    words: Sequence[str]
    tags: Sequence[str] = ()

    @property
    def spaces(self) -> list[bool]:
        """For each word, whether a space follows it in the text."""
        spaces, end = [], 0
        for word in self.words:
            end += self.text[end : end + 1] == " "
            if not self.text.startswith(word, end):  # as where "zum" is the words "zu" and "dem"
                return [True] * len(self.words)
            end += len(word)
            spaces.append(self.text[end : end + 1] == " ")
        return spaces


class TextPipeline(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever the results could: with the model, or its library."""

    @property
    def can_tag(self) -> bool:
        """If not, `tag` gives "_" for every word."""

    def segment(self, paragraphs: Iterable[str]) -> Iterator[list[Sentence]]:
        """The tokenized sentences of each paragraph, which together hold all of its text."""

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        """A universal part of speech for each word of each sentence."""
