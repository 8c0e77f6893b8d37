"""Training the study's constituency models, into models/ in its run folder."""

import random
from pathlib import Path

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.hashing import digest_value
from syntaxlab.logs import log
from syntaxlab.models.devices import resolve_device
from syntaxlab.models.folder import ENCODER, Card, read_card, write_card
from syntaxlab.models.settings import CONSTITUENCY
from syntaxlab.names import EMODE
from syntaxlab.stages.constituency.books import Books
from syntaxlab.stages.constituency.files import section_of
from syntaxlab.stages.constituency.treebank import PreparedTreebank
from syntaxlab.study import Study
from syntaxlab.study.historical_schema import Constituency
from syntaxlab.study.run_folder import RunFolder, model_folder
from syntaxlab.training.data import Data
from syntaxlab.training.span_data import span_data

_CURVE = ["model", "epoch", "loss", "f1", "pos", "seconds", "device"]


def train(study: Study) -> pd.DataFrame:
    """Train each model under `historical.models`, or go on where its training stopped. Returns the learning curves.

    There is a row for each check: `model, epoch, loss, seconds, device`, and on the development part `f1` and `pos`.
    """
    section, rows, left_out = section_of(study), [], []
    if not section.models:
        log.info("The study has no historical.models to train. params/early-english.yml shows how to add one.")
        return pd.DataFrame(columns=_CURVE)
    treebank = PreparedTreebank(study)
    jobs = {name: _job(study, treebank, name, wanted, treebank.texts.part) for name, wanted in section.models.items()}
    for name, (card, data) in jobs.items():  # every input is checked before the first model's long work
        rows += [{"model": name} | row for row in _trained(study, name, card, data).curve]
        left_out += [(name, *entry) for entry in data.left_out]
    study.save_table("constituency_left_out", pd.DataFrame(left_out, columns=["model", "place", "reason"]))
    RunFolder(study).record("constituency", models={name: card.data for name, (card, _) in jobs.items()})
    return pd.DataFrame(rows, columns=_CURVE)


def train_fold(study: Study, treebank: PreparedTreebank, number: int) -> Path:
    section = section_of(study)
    model = section.fold_model or next(iter(section.models))
    name = f"{model}.fold-{number}-of-{section.folds}"
    _trained(study, name, *_job(study, treebank, name, section.models[model], treebank._fold(number)))
    return model_folder(study.folder, name)


def describe_models(study: Study) -> pd.DataFrame:
    """For each model: its condition and data, the scores of the check that was kept, its time and its folder."""
    rows = []
    for name in section_of(study).models:
        card = read_card(folder := model_folder(study.folder, name))
        best, pretraining = max(reversed(card.curve), key=lambda row: row["f1"]), card.data["pretraining"]
        rows.append(
            {"model": name, "pretraining": pretraining, "encoder": card.settings.encoder * (pretraining != "none")}
            | {"words": card.data["train_words"], "function_tags": " ".join(card.data["function_tags"])}
            | {key: best[key] for key in ("epoch", "f1", "pos")}
            | {"minutes": round(card.curve[-1]["seconds"] / 60, 1), "folder": str(folder)}
        )
    return pd.DataFrame(rows)


def _job(
    study: Study, treebank: PreparedTreebank, name: str, wanted: Constituency, parts: pd.Series
) -> tuple[Card, Data]:
    from syntaxlab.training.loop import existing

    settings, rows = wanted.resolved, treebank._rows("train", parts)
    data = span_data(
        list(zip(treebank._documents(rows), treebank._sentences(rows), strict=True)),
        treebank._sentences(treebank._rows("dev", parts)),
        words=None if wanted.train_words == "all" else wanted.train_words,
        joined_share=settings.joined_share,
        tagged=wanted.with_function_tags,
        seed=study.params.seed,
    )
    facts = data.facts | {"pretraining": wanted.pretraining, "texts": sorted(set(rows.source))}
    if wanted.pretraining == "adapted":
        digests = sorted(shard.sha256.iloc[0] for shard in Books(study)._shards)
        recipe = [settings.encoder, settings.adapt_words, study.params.seed, *digests]
        facts["adapted_to"] = digest_value(recipe)[:16]
    card = Card(kind=CONSTITUENCY, language=EMODE, scheme="Penn", settings=settings, seed=study.params.seed, data=facts)
    found = existing(model_folder(study.folder, name), card)
    if wanted.pretraining != "none" and not (found and found.finished):
        from syntaxlab.models.pretrained import check_encoder

        check_encoder(settings.encoder)
    return card, data


def _trained(study: Study, name: str, card: Card, data: Data) -> Card:
    from syntaxlab.training.adapting import adapt_encoder, copy_encoder
    from syntaxlab.training.loop import existing, train_model

    folder, device = model_folder(study.folder, name), resolve_device(study.params.device)
    if (found := existing(folder, card)) and found.finished:
        return found
    note = f" {count_of(len(data.left_out), 'sentence')} over 300 words left out." * bool(data.left_out)
    log.info(f"{name}: {count_of(card.data['train_words'], 'word')} ({device}).{note}")
    if "adapted_to" in card.data:
        shared = study.folder / "encoders" / card.data["adapted_to"]
        text = _period_text(Books(study), card.settings.adapt_words, card.seed)
        card.data["adapted"] = adapt_encoder(shared, card.settings.encoder, text, seed=card.seed, device=device)
        write_card(folder, found or card)
        copy_encoder(shared, folder / ENCODER)
    return train_model(folder, card, data, device=device)


def _period_text(books: Books, words: int, seed: int) -> list[str]:
    """About so many words of sentences from all books, in a random order."""
    chance, share = random.Random(seed), words / books.table.words[books.table.note == ""].sum()
    kept = (text for _, rows in books._books() for text in rows.words[rows.removed_by == ""])
    sentences = [text for number, text in enumerate(kept) if chance.random() < share or not number]
    chance.shuffle(sentences)
    return sentences
