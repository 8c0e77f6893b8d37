"""One subject for each clause of a finished tree.

A phrase's label is chosen without regard to its sisters. So a clause may get two subjects, or none, and the object in
"and threw it away" is often taken for an inverted subject. Here a clause's noun phrases compete with an empty subject.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from syntaxlab.parsers.networks.network import IGNORED
from syntaxlab.parsers.networks.phrases import (
    EDGE,
    Inside,
    in_context,
    node_numbers,
    phrases_of,
    single_labels,
    summed,
    vectors_of,
)
from syntaxlab.parsers.networks.vocabulary import Vocabulary
from syntaxlab.penn.bracketing import Bracketing, category

_WIDTH = 128
_NONE, _EMPTY, _OVERT = range(3)  # the choices of a clause; from the last on, its noun phrases
_SUBJECT = re.compile(r"NP(-[A-Z0-9]+)*-SBJ\b")
_EMPTY_SUBJECT = re.compile(rf"(^|\t)\({_SUBJECT.pattern}")
_HEEDED = 0.4  # the weight of the labeller's own odds that a noun phrase is a subject


class _Clause(NamedTuple):
    """`at` and `nouns` are the numbers of its span and of its noun phrases'."""

    sentence: int
    at: int
    nouns: list[int]


def has_empty_subject(filling: str) -> bool:
    return bool(_EMPTY_SUBJECT.search(filling))


def subject_vocabulary(sentences: Sequence[Bracketing]) -> Vocabulary:
    """`clauses` are the labels of phrases that mostly have a subject."""
    labels, found = Counter(span.label for one in sentences for span in one.spans), Counter[str]()
    for one in sentences:
        found.update(one.spans[at].label for at in _subjects(one) if at >= 0)
    return {"clauses": sorted(label for label, times in found.items() if 2 * times > labels[label])}


class SubjectChooser(nn.Module):
    """It sees the order of a clause's children and what is above it, but not the function tags of noun phrases."""

    def __init__(self, vocabulary: Vocabulary, *, phrase_width: int) -> None:
        super().__init__()
        self._clauses, self._names = set(vocabulary["clauses"]), node_numbers(vocabulary)
        self._nouns = [label for label in single_labels(vocabulary) if category(label) == "NP"]
        self._names |= dict.fromkeys(self._nouns, len(self._names))
        self._size = 1 + max(self._names.values())
        self._is_subject = np.array([bool(_SUBJECT.match(label)) for label in self._nouns], bool)
        chains = [chain.split(" ") for chain in vocabulary["labels"]]
        self._in_chain = np.array([[label in chain for label in self._nouns] for chain in chains], np.float32)
        self.family, self.sisters = (nn.EmbeddingBag(roles * self._size, _WIDTH, mode="sum") for roles in (8, 6))
        self.clause, self.noun = (nn.Linear(phrase_width, _WIDTH) for _ in "cn")
        self.above, self.other = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _OVERT)
        self.overt = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))
        for table in (self.family, self.sisters):
            nn.init.normal_(table.weight, std=0.2)

    def loss(self, batch: Sequence[Bracketing], inside: Inside) -> Tensor:
        """The sum over the clauses."""
        clauses, scores = self._scores(batch, inside)
        subjects, gold = list(map(_subjects, batch)), []
        for sentence, at, nouns in clauses:
            own = [_EMPTY if one is None else _OVERT + nouns.index(one) for one in subjects[sentence].get(at, ())]
            gold.append(IGNORED if own[1:] else own[0] if own else _NONE)
        return cross_entropy(scores, torch.tensor(gold, dtype=torch.long).to(scores.device), reduction="sum")

    def chosen(
        self, batch: Sequence[Bracketing], inside: Inside, labeller: Callable[[Tensor], Tensor]
    ) -> tuple[list[Bracketing], dict[tuple[int, int], bool]]:
        """The sentences with their noun phrases labelled to fit, and for each clause whether its subject is empty."""
        clauses, scores = self._scores(batch, inside)
        spans = [list(one.spans) for one in batch]
        cells = [(row, order, at) for row, one in enumerate(clauses) for order, at in enumerate(one.nouns, _OVERT)]
        table, labels = scores.float().cpu().numpy(), np.zeros((0, len(self._nouns)))
        if cells:
            nouns = vectors_of(batch, [(clauses[row].sentence, at) for row, _, at in cells], inside, scores.device)
            labels = labeller(nouns).float().softmax(-1).cpu().numpy() @ self._in_chain
            odds = (labels @ self._is_subject + 1e-6) / (labels @ ~self._is_subject + 1e-6)
            rows, orders, _ = np.transpose(cells)
            table[rows, orders] += _HEEDED * np.log(odds)
        choices = table.argmax(-1).tolist()
        for (row, order, at), chances in zip(cells, labels, strict=True):
            own, is_subject = spans[clauses[row].sentence], order == choices[row]
            if is_subject != bool(_SUBJECT.match(own[at].label)):
                likeliest = np.where(self._is_subject == is_subject, chances, -1).argmax()
                own[at] = own[at]._replace(label=self._nouns[likeliest])
        is_empty = {clause[:2]: choice == _EMPTY for clause, choice in zip(clauses, choices, strict=True)}
        return [replace(one, spans=own) for one, own in zip(batch, spans, strict=True)], is_empty

    def _scores(self, batch: Sequence[Bracketing], inside: Inside) -> tuple[list[_Clause], Tensor]:
        """A row for each clause, with the scores of its choices."""
        device, clauses, families, sisters = self.other.weight.device, list[_Clause](), [], []
        for clause, around, children, orders in self._clauses_of(batch):
            clauses.append(clause)
            first = [*children, EDGE, EDGE][:3]
            families.append(self._bag(children, *([name] for name in (*around, *first))))
            row = [EDGE, EDGE, *children, EDGE, EDGE]
            for at in (2 + order for order in orders):
                sisters.append(self._bag(row[:at], row[at + 1 :], *([row[at + step]] for step in (-2, -1, 1, 2))))
        if not clauses:
            return [], torch.zeros(0, _OVERT, device=device)
        whole = self.clause(vectors_of(batch, [clause[:2] for clause in clauses], inside, device))
        whole = relu(whole + summed(self.family, families))
        overt = whole.new_full((len(clauses), max(len(clause.nouns) for clause in clauses)), -torch.inf)
        if cells := [(row, order) for row, clause in enumerate(clauses) for order in range(len(clause.nouns))]:
            rows, columns = torch.tensor(cells).to(device).unbind(1)
            nouns = [(clause.sentence, noun) for clause in clauses for noun in clause.nouns]
            own = self.noun(vectors_of(batch, nouns, inside, device))
            own = relu(own + summed(self.sisters, sisters) + self.above(whole).index_select(0, rows))
            overt = overt.index_put((rows, columns), self.overt(own)[:, 0])
        return clauses, torch.cat([self.other(whole), overt], 1)

    def _clauses_of(self, batch: Sequence[Bracketing]) -> Iterator[tuple[_Clause, list[str], list[str], list[int]]]:
        """Each clause, with the labels above it, those of its children, and its noun phrases' places among these."""
        for number, sentence in enumerate(batch):
            phrases, nouns = phrases_of(sentence), defaultdict(list)
            for at, (span, phrase) in enumerate(zip(sentence.spans, phrases, strict=True)):
                if category(span.label) == "NP":
                    nouns[phrase.parent].append(at)
            for at, around in in_context(sentence, phrases, self._clauses):
                orders = [phrases[at].gaps.index(sentence.spans[noun].start) for noun in nouns[at]]
                yield _Clause(number, at, nouns[at]), around, phrases[at].children, orders

    def _bag(self, *roles: Sequence[str]) -> list[int]:
        """A number for each name in each role."""
        return sorted({role * self._size + self._names[name] for role, names in enumerate(roles) for name in names})


def _subjects(sentence: Bracketing) -> dict[int, list[int | None]]:
    """Under the number of each span that has any, those of its subjects. An empty one is None."""
    found = defaultdict[int, list[int | None]](list)
    for at, (span, phrase) in enumerate(zip(sentence.spans, phrases_of(sentence), strict=True)):
        if _SUBJECT.match(span.label):
            found[phrase.parent].append(at)
    for parent, _, text in sentence.empties:
        if has_empty_subject(text):
            found[parent].append(None)
    return found
