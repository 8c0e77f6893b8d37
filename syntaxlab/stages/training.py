"""Training a study's models, for either kind of tree, into models/ in its run folder."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.logs import log
from syntaxlab.models.devices import resolve_device
from syntaxlab.models.folder import ENCODER, MORPHOLOGY_SCORES, Card, morphology_score, read_card, write_card
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder, model_folder
from syntaxlab.training.data import Data


@dataclass(frozen=True)
class Job:
    """A model to train. If its encoder is to be adapted first, `period_text` gives the sentences for that.

    `more_facts` are for the card, and take too long to work out for a model that is trained already.
    """

    name: str
    card: Card
    data: Data
    period_text: Callable[[], list[str]] | None = None
    more_facts: Callable[[], dict[str, Any]] = dict


def train_all(study: Study, jobs: Sequence[Job], *, stage: str, columns: list[str]) -> pd.DataFrame:
    """Train each model, and return these `columns` of the learning curves. All are checked first."""
    for job in jobs:
        _stored(study, job)
    left_out = [(job.name, *entry) for job in jobs for entry in job.data.left_out]
    study.save_table(f"{stage}_left_out", pd.DataFrame(left_out, columns=["model", "place", "reason"]))
    if left_out:
        log.info(f"tables/{stage}_left_out.csv lists the sentences that are left out.")
    rows = [{"model": job.name, "kind": job.card.kind} | row for job in jobs for row in _rows(train_one(study, job))]
    RunFolder(study).record(stage, models={job.name: job.card.data for job in jobs})
    return pd.DataFrame(rows, columns=columns)


def train_one(study: Study, job: Job) -> Card:
    """Train, or go on where the training stopped. A finished model is left as it is."""
    from syntaxlab.training.adapting import adapt_encoder, copy_encoder
    from syntaxlab.training.models import is_complete, train_model

    if (found := _stored(study, job)) and is_complete(found):
        return found
    card, folder = job.card, model_folder(study.folder, job.name)
    device = "cpu" if card.kind == "spacy" else resolve_device(study.params.device)
    note = f" {count_of(len(job.data.left_out), 'sentence')} left out." if job.data.left_out else ""
    log.info(f"{job.name}: {card.kind} on {count_of(card.data['train_words'], 'word')} ({device}).{note}")
    card.data |= job.more_facts()
    if job.period_text:
        shared, text = study.folder / "encoders" / card.data["adapted_to"], job.period_text()
        name, revision = card.settings.encoder, card.settings.encoder_revision
        card.data["adapted"] = adapt_encoder(shared, name, text, seed=card.seed, device=device, revision=revision)
        write_card(folder, found or card)
        copy_encoder(shared, folder / ENCODER)
    return train_model(folder, card, job.data, device=device)


def describe(study: Study, names: Iterable[str], columns: list[str]) -> pd.DataFrame:
    """A row for each trained model, with those of the `columns` that apply. Scores are of the check that was kept."""
    rows = []
    for name in names:
        card = read_card(folder := model_folder(study.folder, name))
        score = next(key for key in ("f1", "upos", "las") if key in card.curve[0])
        pretraining, size = card.data.get("pretraining", "none"), sum(path.stat().st_size for path in folder.iterdir())
        seconds = sum(curve[-1]["seconds"] for curve in (card.curve, card.morphology) if curve)
        rows.append(
            max(reversed(card.curve), key=lambda row: row[score])
            | _morphology(max(reversed(card.morphology), key=morphology_score, default={}))
            | {"model": name, "kind": card.kind, "words": card.data["train_words"], "folder": str(folder)}
            | {"pretraining": pretraining, "encoder": "" if pretraining == "none" else card.settings.encoder}
            | {"function_tags": " ".join(card.data.get("function_tags", ()))}
            | {"minutes": round(seconds / 60, 1), "megabytes": round(size / 1e6, 1)}
        )
    return pd.DataFrame(rows).filter(columns)


def _rows(card: Card) -> list[dict[str, Any]]:
    """The learning curve. A text model's two networks are checked at the same epochs, and share its rows."""
    second = {row["epoch"]: row for row in card.morphology}
    return [row | _morphology(second.get(row["epoch"], {})) for row in card.curve]


def _morphology(row: dict[str, Any]) -> dict[str, float]:
    return {name: row[name] for name in MORPHOLOGY_SCORES if name in row}


def _stored(study: Study, job: Job) -> Card | None:
    """The card of this training, if the model's folder has one. If more is to be done, the encoder must be at hand."""
    from syntaxlab.models.pretrained import encoder_config
    from syntaxlab.training.models import existing

    found = existing(model_folder(study.folder, job.name), job.card)
    if job.card.data.get("pretraining", "none") != "none" and not (found and found.finished):
        encoder_config(job.card.settings.encoder, job.card.settings.encoder_revision)
    return found
