"""The Biaffine, CRF2o, StackPointer and TowerParse-style parsers that notebook 03 trains."""

from collections.abc import Sequence
from pathlib import Path

import torch

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.models.folder import Card, fingerprint
from syntaxlab.models.loading import load_network, run
from syntaxlab.names import MAX_WORDS
from syntaxlab.parsers.protocol import Parse
from syntaxlab.parsers.repair import valid_trees

#: CRF2o's tables grow with the cube of the length.
CRF2O_WORDS = 150


class TorchParser:
    """A `Parser`."""

    def __init__(self, name: str, folder: Path, card: Card, *, device: str) -> None:
        self._network = load_network(folder, card, device)
        self.name, self.scheme, self.crossing_arcs = name, card.scheme, card.kind != "crf2o"
        self.fingerprint = f"{card.kind} torch {torch.__version__} {fingerprint(folder)}"
        if card.kind == "towerparse":  # a frozen encoder lies outside the folder
            total = sum(weight.double().sum().item() for weight in self._network.parameters() if weight.dim() == 1)
            self.fingerprint += f" {total:.3f}"
        self.max_words = CRF2O_WORDS if card.kind == "crf2o" else MAX_WORDS

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        return valid_trees(
            lambda pieces: run(self._network, [p.words for p in pieces]), sentences, limit=self.max_words
        )
