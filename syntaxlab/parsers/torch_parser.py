"""The Biaffine, CRF2o, StackPointer and TowerParse-style parsers that notebook 03 trains."""

from pathlib import Path

import torch

from syntaxlab.models.folder import Card, fingerprint
from syntaxlab.models.loading import load_network, run
from syntaxlab.names import MAX_WORDS
from syntaxlab.parsers.repair import Adapter

#: CRF2o's tables grow with the cube of the length.
CRF2O_WORDS = 150


def trained(name: str, folder: Path, card: Card, *, device: str) -> Adapter:
    network = load_network(folder, card, device)
    version = f"{card.kind} torch {torch.__version__} {fingerprint(folder)}"
    if card.kind == "towerparse":  # a frozen encoder lies outside the folder
        version += f" {sum(weight.double().sum().item() for weight in network.parameters() if weight.dim() == 1):.3f}"
    return Adapter(
        name=name,
        scheme=card.scheme,
        fingerprint=version,
        arcs=lambda sentences: run(network, [sentence.words for sentence in sentences]),
        crossing_arcs=card.kind != "crf2o",
        max_words=CRF2O_WORDS if card.kind == "crf2o" else MAX_WORDS,
    )
