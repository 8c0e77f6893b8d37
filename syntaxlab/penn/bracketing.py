"""A sentence as a parser sees it: words, tags, and labelled spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from syntaxlab.penn.forest import DEEPEST
from syntaxlab.penn.trees import Node, PennTree
from syntaxlab.penn.words import as_leaf, is_empty


class Span(NamedTuple):
    """A phrase over the words from `start` up to `stop`."""

    start: int
    stop: int
    label: str


@dataclass(frozen=True, kw_only=True)
class Bracketing:
    """`spans` are in the order of their opening brackets. The words are plain: ( is not escaped."""

    words: Sequence[str]
    tags: Sequence[str]
    spans: Sequence[Span]
    sent_id: str = ""
    place: str = ""

    def __len__(self) -> int:
        return len(self.words)

    def tree(self, about: Sequence[Node] = ()) -> PennTree:
        """With its ID, after any nodes `about` it."""
        stack: list[tuple[Span, list[Node | str]]] = [(Span(0, -1, ""), list(about))]
        waiting = list(reversed(self.spans))
        for at, (word, tag) in enumerate(zip(map(as_leaf, self.words), self.tags, strict=True)):
            while waiting and waiting[-1].start == at:
                span = waiting.pop()
                if len(stack) < DEEPEST - 2:  # no reader would take it back
                    stack.append((span, []))
            stack[-1][1].append(Node("NUM" if is_empty(tag, word) else tag, (word,)))  # the number 0 is no trace
            while stack[-1][0].stop == at + 1:
                span, children = stack.pop()
                stack[-1][1].append(Node(span.label, tuple(children)))
        name = [Node("ID", (as_leaf(self.sent_id),))] if self.sent_id else []
        return PennTree(Node("", (*stack[0][1], *name)), self.place)


def families(sentence: Bracketing, *, top: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each phrase's label, its own phrases' labels, and its own words' tags. What no phrase covers is under `top`."""
    stack: list[tuple[int, tuple[str, list[str], list[str]]]] = [(len(sentence), (top, [], []))]
    waiting = list(reversed(sentence.spans))
    for at, tag in enumerate(sentence.tags):
        while stack[-1][0] <= at:
            yield stack.pop()[1]
        while waiting and waiting[-1].start == at:
            span = waiting.pop()
            stack[-1][1][1].append(span.label)
            stack.append((span.stop, (span.label, [], [])))
        stack[-1][1][2].append(tag)
    yield from (family for _, family in stack)


def category(label: str) -> str:
    """NP for NP-SBJ."""
    return label if label.startswith("-") else label.partition("-")[0]


def function_tags(label: str) -> list[str]:
    return [] if label.startswith("-") else label.split("-")[1:]
