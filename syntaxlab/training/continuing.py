"""A parser that starts from what another has learnt."""

from pathlib import Path
from typing import Any

import numpy as np

from syntaxlab.errors import UserError
from syntaxlab.models.encoders import UNKNOWN
from syntaxlab.models.folder import (
    VOCABULARY,
    Card,
    Weights,
    check_language,
    intact,
    read_card,
    read_json,
    read_weights,
)
from syntaxlab.models.loading import build
from syntaxlab.models.settings import CONSTITUENCY
from syntaxlab.models.vocabulary import Vocabulary, numbered
from syntaxlab.penn.bracketing import with_only

_SIZES = ("layers", "width", "embedding", "arc_width", "relation_width")
_ENCODER = ("encoder", "encoder_revision", "encoder_layers", "fine_tune")
_GROWING = ("words", "characters")


def continued(start: Path, card: Card, wanted: Vocabulary, folder: Path = Path()) -> Any:
    """The network of the folder `start`, with room for the `wanted` words. Each new one starts as the unknown word."""
    _check_fit(start, card)
    with intact(start):
        old, weights = read_json(start / VOCABULARY), read_weights(start)
    if card.kind == CONSTITUENCY:
        vocabulary = wanted | {name: list(dict.fromkeys([*old[name], *wanted[name]])) for name in (*_GROWING, "tags")}
        return _grown(build(card, vocabulary, folder), old, weights, read_card(start).data["function_tags"])
    for name in ("relations", "tags"):
        if lacking := sorted(set(wanted[name]) - set(old[name])):
            raise UserError(
                f"{start} does not know the {name} {', '.join(lacking[:10])}, which the treebank has. "
                "Change them in the treebank, or train without `start`."
            )
    vocabulary = old | {name: list(dict.fromkeys([*old[name], *wanted[name]])) for name in _GROWING}
    vocabulary["other_treebanks"] = wanted.get("other_treebanks", [])
    network = build(card, vocabulary)
    grown = dict(network.weights())
    for name, new in grown.items():
        if name != "treebanks.weight":
            added = [weights[name][[UNKNOWN] * more]] if (more := len(new) - len(weights[name])) else []
            grown[name] = np.concatenate([weights[name], *added])
    network.set_weights(grown)
    return network


def _grown(network: Any, old: Vocabulary, weights: Weights, function_tags: list[str]) -> Any:
    """A constituency parser that at first does what the old one did. It pays no heed to any new input, such as an
    encoder's, and scores a label with new function tags as the old one scored it without them."""
    grown, kept, known = dict(network.weights()), frozenset(function_tags), numbered(old["labels"])
    chains = (" ".join(with_only(label, kept) for label in chain.split(" ")) for chain in network.vocabulary["labels"])
    rows = np.array([known.get(chain, -1) for chain in chains])
    same_slots = all(old.get(name) == network.vocabulary.get(name) for name in ("fillings", "labels", "tags"))
    for name, new in grown.items():
        if name not in weights or (name.startswith("slots.") and not same_slots):
            continue
        if name.startswith("labeller."):
            new[rows >= 0] = weights[name][rows[rows >= 0]]
        else:
            own = weights[name][tuple(map(slice, new.shape))]
            new[: len(own)] = 0
            new[tuple(map(slice, own.shape))] = own
    network.set_weights(grown)
    return network


def _check_fit(start: Path, card: Card) -> None:
    found = read_card(start)
    check_language(start, found, card.language, only_warn=False)
    has_encoder = card.kind in ("towerparse", "encoder") or found.data.get("pretraining", "none") != "none"
    names = (*_SIZES, *(_ENCODER if has_encoder else ()))
    then, now = ({"kind": one.kind} | one.settings.model_dump(include=set(names)) for one in (found, card))
    if different := [f"{name}: {then[name]}" for name in now if then[name] != now[name]]:
        raise UserError(f"A model that starts from {start} must have its shape. Set {', '.join(different)}.")
