"""Empty categories for a finished tree. A slot is a place among a phrase's children, where some may stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from syntaxlab.parsers.networks.network import IGNORED
from syntaxlab.parsers.networks.phrases import Inside, Phrase, in_context, node_numbers, phrases_of, summed, vectors_of
from syntaxlab.parsers.networks.subjects import has_empty_subject
from syntaxlab.parsers.networks.vocabulary import Vocabulary, numbered
from syntaxlab.penn.bracketing import Bracketing, Empty, category
from syntaxlab.penn.empty_categories import TRACE, is_operator, without_indices

_WIDTH = 128
_LEAST = 3  # times that a filling must occur to be learnt
_HOSTING = 0.002  # the share of a label's phrases that must have an empty category, for its slots to be looked at
_POSSIBLE = 0.02  # the probability of a trace that is enough if a wh-phrase has no other
_OPERATOR = re.compile(r"(?:^|(?<=\t))\(W[^ ]*")


def slot_vocabulary(sentences: Sequence[Bracketing]) -> Vocabulary:
    """`fillings` are what a slot may hold, with tabs between the nodes; `hosts` are the phrases that have slots."""
    labels = Counter(span.label for one in sentences for span in one.spans)
    found = [(one.spans[parent].label, text) for one in sentences for (parent, _), text in _fillings(one).items()]
    fillings, hosts = Counter(text for _, text in found), Counter(label for label, _ in found)
    return {
        "fillings": ["", *sorted(text for text, times in fillings.items() if times >= _LEAST)],
        "hosts": sorted(label for label, times in hosts.items() if times >= _HOSTING * labels[label]),
    }


class SlotFiller(nn.Module):
    """Chooses each slot's filling from the words round it, its sisters, its phrase, and the clause above."""

    def __init__(self, vocabulary: Vocabulary, *, gap_width: int, phrase_width: int) -> None:
        super().__init__()
        self._names = node_numbers(vocabulary)
        self._hosts, self._fillings = set(vocabulary["hosts"]), vocabulary["fillings"]
        self._numbers = numbered(self._fillings)
        self._traced = np.array([TRACE in text for text in self._fillings])
        self._subjects = np.array(list(map(has_empty_subject, self._fillings)))
        self.family = nn.EmbeddingBag(5 * len(self._names), _WIDTH, mode="sum")
        self.sisters = nn.EmbeddingBag(2 * len(self._names), _WIDTH, mode="sum")
        self.inside, self.phrase = nn.Linear(phrase_width, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.gap = nn.Linear(gap_width, _WIDTH)
        self.choice = nn.Linear(_WIDTH, len(self._fillings))
        for table in (self.family, self.sisters):
            nn.init.normal_(table.weight, std=0.2)

    def loss(self, batch: Sequence[Bracketing], gaps: Tensor, inside: Inside) -> Tensor:
        """The sum over the slots."""
        slots, scores = self._scores(batch, list(map(phrases_of, batch)), gaps, inside)
        fillings = list(map(_fillings, batch))
        gold = [self._numbers.get(fillings[number].get((parent, at), ""), IGNORED) for number, parent, at in slots]
        return cross_entropy(scores, torch.tensor(gold, dtype=torch.long).to(gaps.device), reduction="sum")

    def filled(
        self, batch: Sequence[Bracketing], gaps: Tensor, inside: Inside, subjects: Mapping[tuple[int, int], bool]
    ) -> list[Bracketing]:
        """`subjects` says for a sentence's clause whether its subject is empty. It then gets one, and else none."""
        phrases = list(map(phrases_of, batch))
        slots, scores = self._scores(batch, phrases, gaps, inside)
        chances, allowed = scores.float().softmax(-1).cpu().numpy(), np.ones(scores.shape, bool)
        for clause, own in groupby(range(len(slots)), lambda row: slots[row][:2]):
            if clause in subjects:
                allowed[rows := list(own)] = ~self._subjects
                if subjects[clause] and (self._subjects & ~self._traced).any():
                    allowed[rows[(chances[rows] @ self._subjects).argmax()]] = self._subjects
        chances = scores.float().cpu().masked_fill(torch.from_numpy(~allowed), -torch.inf).softmax(-1).numpy()
        likely: list[dict[tuple[int, int], NDArray[np.float32]]] = [{} for _ in batch]
        for row in np.flatnonzero(chances[:, 0] < 1 - _POSSIBLE).tolist():
            number, parent, at = slots[row]
            likely[number][parent, at] = chances[row]
        return list(map(self._with_best, batch, phrases, likely))

    def _with_best(
        self, sentence: Bracketing, phrases: list[Phrase], chances: dict[tuple[int, int], NDArray[np.float32]]
    ) -> Bracketing:
        fillings = {slot: self._fillings[(own * ~self._traced).argmax()] for slot, own in chances.items()}
        traces = {slot: own * self._traced for slot, own in chances.items()}
        found = {slot: (float(own.sum()), self._fillings[own.argmax()]) for slot, own in traces.items()}
        return _linked(sentence, phrases, fillings, {slot: own for slot, own in found.items() if own[0] > _POSSIBLE})

    def _scores(
        self, batch: Sequence[Bracketing], phrases: Sequence[list[Phrase]], gaps: Tensor, inside: Inside
    ) -> tuple[list[tuple[int, int, int]], Tensor]:
        """Each slot's sentence, phrase and place, and the scores of its fillings."""
        names, size = self._names, len(self._names)
        slots, places, bags, rows = [], list[tuple[int, int]](), [], []
        for number, (sentence, own) in enumerate(zip(batch, phrases, strict=True)):
            for at, around in in_context(sentence, own, self._hosts):
                sisters = [0, *(names[name] for name in own[at].children), 0]
                for order, gap in enumerate(own[at].gaps):
                    slots.append((number, at, gap))
                    rows.append((len(places), number * gaps.shape[1] + gap, sisters[order], size + sisters[order + 1]))
                places.append((number, at))
                bags.append(
                    [*sorted(set(sisters)), *(role * size + names[name] for role, name in enumerate(around, 1))]
                )
        if not slots:
            return [], gaps.new_zeros(0, len(self._fillings))
        table, vectors = torch.tensor(rows).to(gaps.device), vectors_of(batch, places, inside, gaps.device)
        phrase = self.phrase(relu(self.inside(vectors) + summed(self.family, bags)))
        gap = self.gap(gaps).flatten(0, 1).index_select(0, table[:, 1])
        return slots, self.choice(relu(phrase.index_select(0, table[:, 0]) + gap + self.sisters(table[:, 2:])))


def _fillings(sentence: Bracketing) -> dict[tuple[int, int], str]:
    found = defaultdict(list)
    for parent, at, text in sentence.empties:
        found[parent, at].append(without_indices(text))
    return {slot: "\t".join(texts) for slot, texts in found.items()}


def _linked(
    sentence: Bracketing,
    phrases: list[Phrase],
    fillings: dict[tuple[int, int], str],
    traces: dict[tuple[int, int], tuple[float, str]],
) -> Bracketing:
    """The sentence with its `fillings`, and the `traces` that a wh-phrase can bind, each given with its probability.

    A trace belongs to the nearest wh-phrase above it. That takes its likeliest trace, and in each further conjunct
    one more if it is probable. No trace is left without an antecedent.
    """
    spans = sentence.spans
    operators: dict[int, int | tuple[int, int]] = {
        slot[0]: slot for slot, text in fillings.items() if _OPERATOR.search(text)
    }
    for at in reversed(range(len(spans))):
        if is_operator(spans[at].label) and (parent := phrases[at].parent) >= 0 and phrases[parent].clause == parent:
            operators[parent] = at
    conjuncts: dict[int, set[int]] = {}
    for slot in sorted(traces, key=lambda slot: -traces[slot][0]):
        above, conjunct = phrases[slot[0]].parent, -1
        while above >= 0 and above not in operators:
            conjunct = above if category(spans[above].label) == "CONJP" else conjunct
            above = phrases[above].parent
        if above < 0 or slot in operators.values():
            continue
        if above not in conjuncts or (conjunct not in conjuncts[above] and traces[slot][0] > 0.5):
            conjuncts.setdefault(above, set()).add(conjunct)
            fillings[slot] = traces[slot][1].replace(TRACE, f"{TRACE}-{sorted(operators).index(above) + 1}")
    indices = []
    for index, clause in enumerate(sorted(operators), 1):
        if clause in conjuncts and isinstance(operator := operators[clause], int):
            indices.append((operator, index))
        elif clause in conjuncts and isinstance(operator, tuple):
            fillings[operator] = _OPERATOR.sub(rf"\g<0>-{index}", fillings[operator], count=1)
    empties = [Empty(*slot, text) for slot, texts in sorted(fillings.items()) if texts for text in texts.split("\t")]
    return replace(sentence, empties=tuple(empties), indices=tuple(indices))
