"""The phrases of a finished tree, for the networks that add to it."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn

from syntaxlab.parsers.networks.vocabulary import Vocabulary, numbered
from syntaxlab.penn.bracketing import Bracketing, category

#: From the sentence, the start and the stop of each phrase to its vector.
Inside = Callable[[tuple[Tensor, ...]], Tensor]
EDGE = "(edge)"


class Phrase(NamedTuple):
    """`children` are the labels and tags under it, and `gaps` the places of the slots round them."""

    parent: int
    children: list[str]
    gaps: list[int]
    clause: int  # the nearest CP at or above it, or -1


def phrases_of(sentence: Bracketing) -> list[Phrase]:
    spans, phrases, open_ = sentence.spans, list[Phrase](), list[int]()

    def add(name: str, stop: int) -> None:
        if open_:
            phrases[open_[-1]].children.append(name)
            phrases[open_[-1]].gaps.append(stop)

    for at, tag in enumerate(sentence.tags):
        while open_ and spans[open_[-1]].stop <= at:
            open_.pop()
        while (number := len(phrases)) < len(spans) and spans[number].start == at:
            add(spans[number].label, spans[number].stop)
            parent, above = (open_[-1], phrases[open_[-1]].clause) if open_ else (-1, -1)
            phrases.append(Phrase(parent, [], [at], number if category(spans[number].label) == "CP" else above))
            open_.append(number)
        add(tag, at + 1)
    return phrases


def in_context(sentence: Bracketing, phrases: list[Phrase], labels: Container[str]) -> Iterator[tuple[int, list[str]]]:
    """Each phrase with one of these labels, and the labels of itself, its parent, its CP, and that CP's first child."""
    for at, (span, (parent, _, _, clause)) in enumerate(zip(sentence.spans, phrases, strict=True)):
        if span.label in labels:
            above = [sentence.spans[one].label if one >= 0 else EDGE for one in (parent, clause)]
            yield at, [span.label, *above, phrases[clause].children[0] if clause >= 0 else EDGE]


def vectors_of(
    batch: Sequence[Bracketing], places: Sequence[tuple[int, int]], inside: Inside, device: torch.device
) -> Tensor:
    """Of the phrases with these numbers of a sentence and a span."""
    spans = [(sentence, *batch[sentence].spans[at][:2]) for sentence, at in places]
    return inside(torch.tensor(spans).to(device).unbind(1))


def single_labels(vocabulary: Vocabulary) -> list[str]:
    return sorted({label for chain in vocabulary["labels"] for label in chain.split(" ")})


def node_numbers(vocabulary: Vocabulary) -> dict[str, int]:
    """Of every label and tag. The edge is 0."""
    return numbered(list(dict.fromkeys([EDGE, *single_labels(vocabulary), *vocabulary["tags"]])))


def summed(table: nn.EmbeddingBag, bags: Sequence[Sequence[int]]) -> Tensor:
    members, starts = [n for bag in bags for n in bag], [0, *accumulate(map(len, bags[:-1]))]
    return table(*(torch.tensor(values).to(table.weight.device) for values in (members, starts)))
