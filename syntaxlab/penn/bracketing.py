"""A sentence as a parser sees it: words, tags, and labelled spans."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from syntaxlab.penn.empties import as_node
from syntaxlab.penn.forest import DEEPEST
from syntaxlab.penn.trees import Node, PennTree
from syntaxlab.penn.words import as_leaf, is_empty


class Span(NamedTuple):
    """A phrase over the words from `start` up to `stop`."""

    start: int
    stop: int
    label: str


class Empty(NamedTuple):
    """A node without words, as `text`. It stands `at` a gap between words, in the span with the number `parent`."""

    parent: int
    at: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Bracketing:
    """`spans` are in the order of their opening brackets. The words are plain: ( is not escaped.

    `indices` has the number of each span that binds a trace, with their index. A sentence is `whole` unless it was
    joined as a book's is, and so may be a row of clauses.
    """

    words: Sequence[str]
    tags: Sequence[str]
    spans: Sequence[Span]
    empties: Sequence[Empty] = ()
    indices: Sequence[tuple[int, int]] = ()
    whole: bool = True
    sent_id: str = ""
    place: str = ""

    def __len__(self) -> int:
        return len(self.words)

    def tree(self, about: Sequence[Node] = ()) -> PennTree:
        """With its ID, after any nodes `about` it."""
        stack: list[tuple[int, Span, list[Node | str]]] = [(-1, Span(0, -1, ""), list(about))]
        waiting, indices, empties = list(enumerate(self.spans))[::-1], dict(self.indices), defaultdict(list)
        for parent, at, text in self.empties:
            empties[parent, at].append(as_node(text))

        def fill(at: int) -> None:
            if empties:
                stack[-1][2].extend(empties.pop((stack[-1][0], at), ()))

        for at, (word, tag) in enumerate(zip(map(as_leaf, self.words), self.tags, strict=True)):
            while waiting and waiting[-1][1].start == at:
                number, span = waiting.pop()
                if len(stack) < DEEPEST - 2 - 3 * bool(self.empties):  # no reader would take it back
                    stack.append((number, span, []))
                    fill(at)
            stack[-1][2].append(Node("NUM" if is_empty(tag, word) else tag, (word,)))  # the number 0 is no trace
            fill(at + 1)
            while stack[-1][1].stop == at + 1:
                number, span, children = stack.pop()
                label = f"{span.label}-{indices[number]}" if number in indices else span.label
                stack[-1][2].append(Node(label, tuple(children)))
                fill(at + 1)
        name = [Node("ID", (as_leaf(self.sent_id),))] if self.sent_id else []
        return PennTree(Node("", (*stack[0][2], *name)), self.place)


def reduced(sentence: Bracketing, keep: Collection[str], *, empties: bool = False) -> Bracketing:
    """With only the function tags to `keep`, and with its empty categories and indices only if asked."""
    kept = frozenset(keep)
    spans = [Span(start, stop, _with_only(label, kept)) for start, stop, label in sentence.spans]
    if not empties:
        return replace(sentence, spans=spans, empties=(), indices=())
    own = tuple(Empty(parent, at, _in_text(text, kept)) for parent, at, text in sentence.empties)
    return replace(sentence, spans=spans, empties=own)


@lru_cache(maxsize=50_000)
def _with_only(label: str, kept: frozenset[str]) -> str:
    """The label with only these function tags, and any index."""
    return "-".join([category(label), *(tag for tag in function_tags(label) if tag in kept or tag.isdigit())])


@lru_cache(maxsize=50_000)
def _in_text(text: str, kept: frozenset[str]) -> str:
    return re.sub(r"(?<=\()[^ ]+", lambda label: _with_only(label[0], kept), text)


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
