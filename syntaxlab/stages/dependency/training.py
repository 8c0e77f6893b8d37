"""Training the models under a study's `train`, into models/ in its run folder."""

import pandas as pd

from syntaxlab.errors import UserError, count_of
from syntaxlab.logs import log
from syntaxlab.models.devices import resolve_device
from syntaxlab.models.folder import Card, read_card
from syntaxlab.parsers.protocol import scheme_of
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder, model_folder
from syntaxlab.training.data import read_data

_CURVE = ["model", "kind", "epoch", "loss", "las", "uas", "upos", "seconds", "device"]


def train(study: Study) -> pd.DataFrame:
    """Train each model, or go on where its training stopped. Returns the learning curves.

    There is a row for each check: `model, kind, epoch, loss, seconds, device`, and the scores on the held-out
    sentences: `las` and `uas`, or for a tagger `upos`. A finished model is not trained again.
    """
    params, jobs, left_out, rows = study.params, [], [], []
    if not params.train:
        log.info("The study has nothing under `train`. params/train.yml shows how to add a model.")
        return pd.DataFrame(columns=_CURVE)
    from syntaxlab.training.loop import existing, train_model

    device = resolve_device(params.device)
    for name, wanted in params.train.items():  # every input is checked before the first model's long work
        data = read_data(wanted.treebank, wanted.dev, hyphens=wanted.split_hyphens)
        if wanted.kind == "text" and {tag for parsed in data.train for tag in parsed.tags} == {"_"}:
            raise UserError(f"{', '.join(wanted.treebank)}: there are no tags (field 4) for {name} to learn. Add them.")
        scheme = scheme_of(relation for parsed in data.train for relation in parsed.relations)
        card = Card(
            kind=wanted.kind,
            language=wanted.language,
            scheme=scheme,
            settings=wanted.resolved,
            seed=params.seed,
            data=data.facts,
        )
        existing(model_folder(study.folder, name), card)
        jobs.append((name, card, data))
        left_out += [(name, *entry) for entry in data.left_out]
    study.save_table("training_left_out", pd.DataFrame(left_out, columns=["model", "place", "reason"]))

    for name, card, data in jobs:
        note = f" {count_of(len(data.left_out), 'sentence')} left out: see tables/training_left_out.csv."
        where = "cpu" if card.kind == "spacy" else device
        words = count_of(card.data["train_words"], "word")
        log.info(f"{name}: {card.kind} on {words} ({where}).{note * bool(data.left_out)}")
        card = train_model(model_folder(study.folder, name), card, data, device=device)
        rows += [{"model": name, "kind": card.kind} | row for row in card.curve]
    RunFolder(study).record("training", models={name: card.data for name, card, _ in jobs})
    return pd.DataFrame(rows, columns=_CURVE)


def describe_models(study: Study) -> pd.DataFrame:
    """For each trained model: its data, the scores of the epoch that was kept, its size and its folder."""
    rows = []
    for name in study.params.train:
        card = read_card(folder := model_folder(study.folder, name))
        best = max(reversed(card.curve), key=lambda row: row["upos" if "upos" in row else "las"])
        rows.append(
            {"model": name, "kind": card.kind, "words": card.data["train_words"], "epoch": best["epoch"]}
            | {score: best.get(score) for score in ("las", "uas", "upos")}
            | {"minutes": round(card.curve[-1]["seconds"] / 60, 1)}
            | {
                "megabytes": round(sum(path.stat().st_size for path in folder.iterdir()) / 1e6, 1),
                "folder": str(folder),
            }
        )
    return pd.DataFrame(rows).dropna(axis="columns", how="all")
