"""The parsers that are our own PyTorch networks: Biaffine, CRF2o, StackPointer, and those over an encoder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.models.calibration import UNCHANGED, calibrated
from syntaxlab.models.devices import has_integer_products
from syntaxlab.models.folder import Card, fingerprint
from syntaxlab.models.loading import load_morphology, load_network, predicting, run
from syntaxlab.names import MAX_WORDS
from syntaxlab.parsers.repair import Adapter, Arcs, batched

#: CRF2o's tables grow with the cube of the length.
CRF2O_WORDS = 150
_ROUNDED = ("biaffine", "stackptr", "encoder")  # the kinds whose accuracy in 8 bits has been measured
_REMEMBERED = 10_000  # words whose vectors wait for the second network


def trained(name: str, folder: Path, card: Card, *, device: str) -> Adapter:
    network = load_network(folder, card, device)
    version = f"{card.kind} torch {torch.__version__} {fingerprint(folder)}"
    if card.kind in ("towerparse", "encoder"):  # a frozen encoder lies outside the folder
        version += f" {sum(weight.double().sum().item() for weight in network.parameters() if weight.dim() == 1):.3f}"
    networks = [network]
    arcs: Callable[[list[Sentence]], Sequence[Arcs]] = partial(_arcs, network, card)
    if card.kind == "encoder":
        networks.append(second := load_morphology(folder, card, device, network.embedding.reader))
        arcs = batched(partial(_annotated_arcs, network, second, card), words=_REMEMBERED)
    if card.kind in _ROUNDED and has_integer_products():
        version += " int8"  # on a GPU too, since a study loads on the CPU what its workers load there
        if device == "cpu":
            for one in networks:
                one.use_integers()
    return Adapter(
        name=name,
        scheme=card.scheme,
        fingerprint=version,
        arcs=arcs,
        crossing_arcs=card.kind != "crf2o",
        max_words=CRF2O_WORDS if card.kind == "crf2o" else MAX_WORDS,
    )


def _arcs(network: Any, card: Card, sentences: Sequence[Sentence]) -> list[Any]:
    found = run(network, [sentence.words for sentence in sentences])
    for _, _, *columns in found:
        for more in columns:
            more["probabilities"] = calibrated(more["probabilities"], card.calibration or UNCHANGED)
    return found


def _annotated_arcs(network: Any, second: Any, card: Card, sentences: Sequence[Sentence]) -> list[Any]:
    """Both networks share one reading by the encoder. The text model's tags, being worse, are not passed on."""
    try:
        with predicting(network):
            network.embedding.reader.read_ahead([one.words for one in sentences])
        trees = _arcs(network, card, sentences)
        untagged = [Sentence(text=one.text, words=one.words) for one in sentences]
        columns = run(second, untagged, lengths=[len(one.words) for one in sentences])
    finally:
        network.embedding.reader.remembered.clear()
    return [(heads, relations, more | own) for (heads, relations, more), own in zip(trees, columns, strict=True)]
