"""SuPar's graph-based parsers, with their own scorers, losses and tree decoders, over our encoder."""

import warnings
from collections.abc import Sequence
from typing import Any

import torch
from supar.models import BiaffineDependencyModel, CRF2oDependencyModel
from supar.structs import Dependency2oCRF
from supar.utils.common import MIN
from supar.utils.transform import CoNLL
from torch import Tensor

from syntaxlab.dependency.trees import Tree
from syntaxlab.models.encoders import Words
from syntaxlab.models.network import Encoded, Network
from syntaxlab.models.settings import Settings
from syntaxlab.models.vocabulary import Vocabulary

warnings.filterwarnings("ignore", "Using a non-tuple sequence", module="supar")


class Biaffine(Network):
    """Dozat and Manning (2017), decoded to the best tree under the likeliest root. Arcs may cross."""

    _model: Any = BiaffineDependencyModel

    def __init__(self, vocabulary: Vocabulary, settings: Settings, embedding: Any = None) -> None:
        super().__init__(vocabulary, settings, embedding)
        self.supar = self._model(
            n_words=1,
            n_rels=len(vocabulary["relations"]),
            feat=[],
            n_lstm_layers=0,
            n_lstm_hidden=self.width // 2,
            n_arc_mlp=settings.arc_width,
            n_rel_mlp=settings.relation_width,
            n_sib_mlp=settings.relation_width,
            mlp_dropout=settings.dropout,
        )
        del self.supar.word_embed
        self.supar.encode = lambda _, encoded: encoded

    def scores(self, encoded: Encoded) -> tuple[Tensor, ...]:
        return self.supar(encoded.present.long(), encoded.top)

    def loss(self, batch: Sequence[Tree]) -> Tensor:
        encoded = self.encode([parsed.forms for parsed in batch], batch)
        tree = self.supar.loss(*self.scores(encoded), *self.gold_trees(batch), encoded.words)
        return tree + 0.5 * self.tagging_loss(encoded, batch)

    def predict(self, sentences: Words) -> Sequence[Any]:
        """Heads, relations, and the probability that both are right."""
        encoded = self.encode(sentences)
        scores = self.scores(encoded)
        (heads, arcs), relations = self._heads(scores, encoded.words), scores[-1]
        chosen = relations.gather(2, heads[..., None, None].expand(-1, -1, 1, relations.shape[-1]))[:, :, 0]
        labels = chosen.softmax(-1)
        trees = self.labelled(sentences, heads, chosen)
        labels = labels.gather(2, chosen.argmax(-1, keepdim=True))
        both = (arcs.gather(2, heads[..., None]) * labels)[:, 1:, 0].tolist()
        return [(*tree, {"probabilities": row[: len(tree[0])]}) for tree, row in zip(trees, both, strict=True)]

    def _heads(self, scores: tuple[Tensor, ...], words: Tensor) -> tuple[Tensor, Tensor]:
        """The tree, and the probability of every arc."""
        arcs = scores[0].log_softmax(-1)
        chances = arcs.exp()
        # SuPar would search once for each word that wants to be the root, so we allow only the likeliest.
        root = arcs[..., 0].masked_fill(~words, MIN).argmax(-1, keepdim=True)
        arcs[..., 0] = torch.full_like(arcs[..., 0], MIN).scatter(1, root, 0.0)
        arcs.diagonal(0, 1, 2).fill_(MIN)
        heads = self.supar.decode(arcs.cpu(), scores[1][..., :1].cpu(), words.cpu(), tree=True)[0]
        return heads.to(self.device), chances


class Crf2o(Biaffine):
    """Zhang, Li and Zhang (2020): a TreeCRF over arcs and siblings, decoded by minimum risk. Arcs never cross."""

    _model = CRF2oDependencyModel

    def loss(self, batch: Sequence[Tree]) -> Tensor:
        """The trees must be projective."""
        encoded = self.encode([parsed.forms for parsed in batch], batch)
        heads, relations = self.gold_trees(batch)
        siblings = torch.zeros(*heads.shape, heads.shape[1], dtype=torch.long)
        for row, parsed in enumerate(batch):
            siblings[row, 1 : len(parsed) + 1, : len(parsed) + 1] = torch.tensor(CoNLL.get_sibs(parsed.heads))
        gold = (heads, siblings.to(self.device), relations)
        tree = self.supar.loss(*self.scores(encoded), *gold, encoded.words, mbr=False)[0]
        return tree + 0.5 * self.tagging_loss(encoded, batch)

    def _heads(self, scores: tuple[Tensor, ...], words: Tensor) -> tuple[Tensor, Tensor]:
        arcs, siblings, relations = scores
        marginals = Dependency2oCRF((arcs, siblings), words.sum(-1)).marginals.detach()
        heads = self.supar.decode(marginals, siblings, relations[..., :1], words, tree=True, mbr=True, proj=True)[0]
        return heads, marginals
