"""One training loop for every kind of model: epochs, checks on held-out sentences, checkpoints and resuming."""

import platform
import random
import time
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from syntaxlab import __version__
from syntaxlab.errors import UserError
from syntaxlab.logs import log
from syntaxlab.models.batches import by_length
from syntaxlab.models.folder import CHECKPOINT, Card, is_model, read_card, write_card
from syntaxlab.models.settings import CONSTITUENCY
from syntaxlab.training.checkpoints import load_checkpoint, save_checkpoint
from syntaxlab.training.data import Data

_WARM_UP = 0.03  # the share of training over which the learning rate rises; it then falls to nothing


class Learner(Protocol):
    def learn(self, batch: Sequence[Any], rate: float) -> float:
        """One update at this learning rate. Returns the loss a word."""

    def predict(self, sentences: Sequence[Any]) -> Sequence[Any]:
        """For each sentence its tree, or from a tagger its tags."""

    def save(self, folder: Path) -> None:
        """The model as it is now."""

    def state(self) -> dict[str, Any]:
        """The weights and the optimizer, as tensors and plain values."""

    def restore(self, state: dict[str, Any]) -> None: ...


def existing(folder: Path, card: Card) -> Card | None:
    """What the folder holds of this very training. Anything else in it is never overwritten."""
    if not is_model(folder):
        if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
            raise UserError(
                f"{folder} holds files that are no model of ours. Move them, or give the model another name."
            )
        return None
    found = read_card(folder, finished=False)
    then, now = (
        {"kind": c.kind, "language": c.language, "seed": c.seed, **c.settings.model_dump()}
        | {key: c.data.get(key) for key in ("split_hyphens", "pretraining", "function_tags", "adapted_to")}
        | {"the treebank's checksum": c.data["sha256"][:12]}
        | ({} if "adapted_to" in card.data else {"adapt_words": None})
        for c in (found, card)
    )
    for key in now:
        if then[key] != now[key]:
            raise UserError(
                f"{folder} was trained with {key} = {then[key]}, but now it is {now[key]}. "
                "Give the new model another name, or delete that folder to train it afresh."
            )
    return found


def train_model(folder: Path, card: Card, data: Data, *, device: str) -> Card:
    """Train, or go on from the last checkpoint. A finished model is left as it is."""
    if (found := existing(folder, card)) and found.finished:
        return found
    versions = {name: metadata.version(name) for name in ("torch", "supar", "stanza", "spacy", "transformers")}
    card = card.model_copy(update={"versions": {"syntaxlab": __version__} | versions, "curve": []})
    seed_all(card.seed, 0)
    learner, train = _learner(card, data, device, folder)
    if checkpoint := load_checkpoint(folder, learner.restore):
        card.curve = checkpoint["curve"]
        log.info(f"{folder.name}: going on after epoch {card.curve[-1]['epoch']}.")
    write_card(folder, card)

    settings, losses, start = card.settings, [], time.monotonic()
    machine = torch.cuda.get_device_name(device) if device != "cpu" and card.kind != "spacy" else platform.machine()
    parts = settings.checks_per_epoch
    for step in range(round(card.curve[-1]["epoch"] * parts) if card.curve else 0, settings.epochs * parts):
        before, part = divmod(step, parts)
        epoch = before + 1 if part == parts - 1 else round((step + 1) / parts, 3)
        batches = by_length(list(map(len, train)), words=settings.batch_words, chance=seed_all(card.seed, before + 1))
        if part:
            seed_all(card.seed, -step)
        for number in range(len(batches) * part // parts, len(batches) * (part + 1) // parts):
            rate = settings.learning_rate * schedule((before + (number + 0.5) / len(batches)) / settings.epochs)
            losses.append(learner.learn([train[index] for index in batches[number]], rate))
        if not losses:  # an epoch of fewer batches than checks
            continue
        if not np.isfinite(losses[-1]):
            raise UserError(f"The training of {folder} diverged in epoch {epoch}. Delete it, and lower learning_rate.")
        if (step + 1) % settings.check_every and epoch < settings.epochs:
            continue
        scores = _scores(learner.predict(data.dev), data.dev, kind=card.kind)
        main = next(iter(scores))
        if all(scores[main] >= row[main] for row in card.curve):
            learner.save(folder)
        seconds = round(time.monotonic() - start + (card.curve[-1]["seconds"] if card.curve else 0), 1)
        loss = round(float(np.mean(losses)), 4)
        card.curve.append({"epoch": epoch, "loss": loss, **scores, "seconds": seconds, "device": machine})
        losses, start = [], time.monotonic()
        save_checkpoint(folder, {"curve": card.curve, "state": learner.state()})
        write_card(folder, card)
        found_text = ", ".join(f"{name.upper()} {value:.1f}" for name, value in scores.items())
        log.info(f"{folder.name}: epoch {epoch} of {settings.epochs}, loss {loss:.2f}, {found_text}")
    card.finished = True
    write_card(folder, card)
    (folder / CHECKPOINT).unlink()
    return card


def schedule(done: float) -> float:
    """The share of the learning rate when this share of the training is done."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def seed_all(seed: int, epoch: int) -> random.Random:
    """Each epoch has its own seed, so that a resumed training is the one that was interrupted."""
    number = (seed * 100_003 + epoch) % 2**32
    for function in (random.seed, np.random.seed, torch.manual_seed):
        function(number)
    return random.Random(number)


def _learner(card: Card, data: Data, device: str, folder: Path) -> tuple[Learner, list[Any]]:
    if card.kind == CONSTITUENCY:
        from syntaxlab.training.span_learner import SpanLearner

        return SpanLearner(card, data.train, device, folder), data.train
    if card.kind == "spacy":
        from syntaxlab.training.spacy_learner import SpacyLearner

        return SpacyLearner(card, data.train), data.train
    if card.kind == "stanza":
        from syntaxlab.training.stanza_learner import StanzaLearner

        return StanzaLearner(card, data.train, device), data.train
    from syntaxlab.training.torch_learner import TorchLearner, projective

    return TorchLearner(card, data.train, device), projective(data.train) if card.kind == "crf2o" else data.train


def _scores(predictions: Sequence[Any], dev: Sequence[Any], *, kind: str) -> dict[str, float]:
    """In percent, on the treebank's own words, punctuation included and subtypes ignored. The first picks the model."""
    if kind == CONSTITUENCY:
        from syntaxlab.training.span_learner import span_scores

        return span_scores(predictions, dev)
    pairs = list(zip(predictions, dev, strict=True))
    if kind == "text":
        right = {"upos": [a == b for tags, gold in pairs for a, b in zip(tags, gold.tags, strict=True)]}
    else:
        arcs = [arc for found, gold in pairs for arc in zip(*found, gold.heads, gold.relations, strict=True)]
        right = {
            "las": [head == h and relation.split(":")[0] == r.split(":")[0] for head, relation, h, r in arcs],
            "uas": [head == h for head, _, h, _ in arcs],
        }
    return {name: round(100 * float(np.mean(values)), 2) for name, values in right.items()}
