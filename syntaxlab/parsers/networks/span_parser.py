"""A BiLSTM-CRF tagger and a span constituency parser over one encoder."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from supar.modules import MLP, Biaffine
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, leaky_relu, pad

from syntaxlab.parsers.networks.assembly import POSSIBLE, Assembler, nesting_costs
from syntaxlab.parsers.networks.crfs import Chain, span_marginals
from syntaxlab.parsers.networks.empty_categories import SlotFiller, slot_vocabulary
from syntaxlab.parsers.networks.lstm import BiLstm, WordEmbedding, Words, padded
from syntaxlab.parsers.networks.network import Storable
from syntaxlab.parsers.networks.pretrained import PretrainedEmbedding
from syntaxlab.parsers.networks.settings import Settings
from syntaxlab.parsers.networks.subjects import SubjectChooser, subject_vocabulary
from syntaxlab.parsers.networks.vocabulary import STROKES, Vocabulary, numbered, seen_forms
from syntaxlab.penn.bracketing import Bracketing, Span


class _Encoded(NamedTuple):
    tags: Tensor
    present: Tensor
    gaps: Tensor  # before each word, and after the last
    edges: Tensor  # what each gap gives to a phrase that starts or stops there
    sums: Tensor  # of what the words before each gap give to a phrase
    spans: Tensor


def chains(sentence: Bracketing) -> list[Span]:
    """Phrases over the same words have one label, with spaces between theirs."""
    same = groupby(sentence.spans, key=lambda span: span[:2])
    return [Span(start, stop, " ".join(span.label for span in spans)) for (start, stop), spans in same]


def span_vocabulary(sentences: Sequence[Bracketing]) -> Vocabulary:
    labels = Counter(span.label for sentence in sentences for span in chains(sentence))
    tags = {tag for sentence in sentences for tag in sentence.tags}
    forms = seen_forms(word for sentence in sentences for word in sentence.words)
    slots = slot_vocabulary(sentences) if any(sentence.empties for sentence in sentences) else {}
    phrases = {"tags": sorted(tags), "labels": sorted(labels), "nesting_costs": nesting_costs(sentences)}
    return forms | phrases | slots | subject_vocabulary(sentences)


class SpanParser(Storable):
    """Brackets and labels are scored apart (Zhang, Zhou and Li 2020), with function tags as part of the label.

    Each clause of the finished tree then gets one subject, and empty categories are put in.
    """

    def __init__(self, vocabulary: Vocabulary, settings: Settings, *, pretrained: bool = False) -> None:
        super().__init__()
        self.vocabulary, self.settings = vocabulary, settings
        self._tags, self._labels = numbered(vocabulary["tags"]), numbered(vocabulary["labels"])
        self._assembler = Assembler(vocabulary)
        self.embedding = WordEmbedding(vocabulary, settings)
        self.context = PretrainedEmbedding(settings) if pretrained else None
        self.narrow = nn.Linear(self.context.width, self.embedding.width) if self.context else None
        self.lstm = BiLstm(self.embedding.width * (1 + pretrained), settings)
        width, hidden = self.lstm.widths[-1], settings.arc_width
        self.tagger, self.chain = nn.Linear(2 * width, len(self._tags)), Chain(len(self._tags))
        self.left, self.right = (MLP(width, hidden, settings.dropout) for _ in "lr")
        self.bracket = Biaffine(hidden, bias_x=True, bias_y=True)
        self.edges, self.middle = nn.Linear(width, 2 * hidden), nn.Linear(width, hidden)
        self.labeller = nn.Linear(hidden, len(self._labels))
        self.joined = nn.Parameter(torch.zeros(self.lstm.widths[0])) if settings.tell_joined else None
        self.slots = SlotFiller(vocabulary, gap_width=width, phrase_width=hidden) if "fillings" in vocabulary else None
        self.subjects = SubjectChooser(vocabulary, phrase_width=hidden) if settings.one_subject else None

    def loss(self, batch: Sequence[Bracketing]) -> Tensor:
        """The mean over the words."""
        encoded = self._encode([sentence.words for sentence in batch], [sentence.whole for sentence in batch])
        phrases = list(map(chains, batch))
        tags = padded([[self._tags[tag] for tag in sentence.tags] for sentence in batch], self.device)
        total, scores = self.chain.loss(encoded.tags, tags, encoded.present), encoded.spans
        tables, expected, partition = scores.detach().cpu().double().numpy(), np.zeros(scores.shape, np.float32), 0.0
        for number, sentence in enumerate(batch):
            size = len(sentence) + 1
            log_z, expected[number, :size, :size] = span_marginals(tables[number, :size, :size].copy())
            partition += log_z
        # The partition function's gradient is the marginals.
        weighted = (scores * torch.from_numpy(expected).to(self.device)).sum()
        total = total + weighted - weighted.detach() + partition
        if any(phrases):
            places = self._places(phrases)
            labels = padded([[self._labels[span.label] for spans in phrases for span in spans]], self.device)[0]
            total = total - scores[places].sum() + cross_entropy(self._label(encoded, places), labels, reduction="sum")
        if self.subjects:
            total = total + self.subjects.loss(batch, partial(self._inside, encoded))
        if self.slots:
            total = total + self.slots.loss(batch, encoded.gaps, partial(self._inside, encoded))
        return total / sum(map(len, batch))

    def predict(self, sentences: Words, *, whole: bool = True) -> list[Bracketing]:
        """With `whole`, each sentence is one phrase; without, it may be a row of clauses."""
        encoded, found, chances = self._encode(sentences, [whole] * len(sentences)), [], []
        for table, words in zip(encoded.spans.cpu().double().numpy(), sentences, strict=True):
            scores = table[: len(words) + 1, : len(words) + 1].copy()
            if whole:
                scores[0, -1] = 50
            marginals = span_marginals(scores)[1]
            possible = marginals > POSSIBLE
            possible[0, -1] = False
            found.append(spans := np.vstack([(0, len(words)), np.argwhere(possible)]))
            chances.append(marginals[spans[:, 0], spans[:, 1], None])
        labels = self._label(encoded, self._places([spans.tolist() for spans in found])).float().softmax(-1).cpu()
        tags, parsed = self.chain.decode(encoded.tags, encoded.present).tolist(), []
        for at, (words, own) in enumerate(zip(sentences, labels.split(list(map(len, found))), strict=True)):
            numbers = tags[at][: len(words)]
            phrases = self._assembler.tree(numbers, found[at], chances[at] * own.numpy(), whole=whole)
            parsed.append(Bracketing(words=words, tags=[self.vocabulary["tags"][n] for n in numbers], spans=phrases))
        inside = partial(self._inside, encoded)
        parsed, subjects = self.subjects.chosen(parsed, inside, self.labeller) if self.subjects else (parsed, {})
        return self.slots.filled(parsed, encoded.gaps, inside, subjects) if self.slots else parsed

    def _encode(self, sentences: Words, whole: Sequence[bool]) -> _Encoded:
        plain = [[word.translate(STROKES) for word in words] for words in sentences]
        vectors = self.embedding(plain)
        if self.context and self.narrow:
            context = self.narrow(self.context(sentences))
            vectors = torch.cat([vectors, nn.functional.layer_norm(context, context.shape[-1:])], -1)
        if self.joined is not None:
            vectors = vectors + self.joined * padded([[not one] for one in whole], self.device)[..., None]
        lengths = padded([[len(words) + 1 for words in sentences]], self.device)[0]
        layers = self.lstm(vectors, lengths)
        present = torch.arange(vectors.shape[1], device=self.device) < lengths[:, None]
        rightward, leftward = (layers[-1] * present[..., None]).chunk(2, -1)
        gaps = torch.cat([rightward, pad(leftward[:, 1:], (0, 0, 0, 1))], -1)
        tags = self.tagger(torch.cat([layers[0], layers[-1]], -1)[:, 1:])
        edges, sums = self.edges(gaps).flatten(0, 1), self.middle(layers[-1]).cumsum(1).flatten(0, 1)
        return _Encoded(tags, present[:, 1:], gaps, edges, sums, self.bracket(self.left(gaps), self.right(gaps)))

    def _places(self, spans: Sequence[Sequence[tuple[int, ...] | Span]]) -> tuple[Tensor, ...]:
        rows = [(number, span[0], span[1]) for number, own in enumerate(spans) for span in own]
        return torch.tensor(rows).to(self.device).unbind(1)

    def _label(self, encoded: _Encoded, places: tuple[Tensor, ...]) -> Tensor:
        return self.labeller(self._inside(encoded, places))

    def _inside(self, encoded: _Encoded, places: tuple[Tensor, ...]) -> Tensor:
        """A vector from a span's two edges and the mean of its words."""
        sentence, start, stop = places
        first, last = sentence * encoded.gaps.shape[1] + start, sentence * encoded.gaps.shape[1] + stop
        (left, right), sums = encoded.edges.chunk(2, -1), encoded.sums
        mean = (sums.index_select(0, last) - sums.index_select(0, first)) / (stop - start)[:, None]
        return leaky_relu(left.index_select(0, first) + right.index_select(0, last) + mean, 0.1)
