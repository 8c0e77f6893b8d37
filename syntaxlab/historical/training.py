"""The models under a study's `historical.models`, and the parts of the treebank that they learn from."""

import random
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab._io.hashing import digest_value
from syntaxlab._io.logs import log
from syntaxlab.historical.books import Books
from syntaxlab.historical.contexts import as_treebank, classified, contexts_of, digest_of
from syntaxlab.historical.files import section_of
from syntaxlab.historical.parses import is_cached, load_model
from syntaxlab.historical.treebank import PreparedTreebank
from syntaxlab.names import EMODE
from syntaxlab.parsers.early_english import trained_model
from syntaxlab.parsers.networks.folder import VECTORS, Card, is_model, read_card
from syntaxlab.parsers.networks.settings import CONSTITUENCY, EARLIER_STRONG, Settings
from syntaxlab.parsers.training.measuring import measure_errors
from syntaxlab.parsers.training.penn_treebank import common_tags, lessons_of
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.empty_categories import KINDS
from syntaxlab.penn.marks import Contents
from syntaxlab.stages.training import Job, describe, train_all, train_one
from syntaxlab.study import Study
from syntaxlab.study.historical_schema import Constituency
from syntaxlab.study.run_folder import model_folder

_BATCH = 20_000  # sentences that are searched at a time
_FOLD = ".fold-"
_CURVE = ["model", "epoch", "loss", "f1", "pos", "seconds", "device"]


def train(study: Study) -> pd.DataFrame:
    """Train the study's `parser` and `models`, or go on where the training stopped. Returns the learning curves.

    There is a row for each check: `model, epoch, loss, seconds, device`, and on the development part `f1` and `pos`.
    The study's parser then parses the texts that it has not learnt from, so that its errors can be corrected.
    """
    section = section_of(study)
    if is_cached(study, section.parser):
        trained_model(section.parser, section.treebank, metadata=section.treebank_metadata, device=study.params.device)
    if not section.models:
        folds = load_model(study, section.parser).folds if section.parser else []
        rows = [{"model": fold.name} | row for fold in folds for row in read_card(fold.folder).curve]
        return pd.DataFrame(rows, columns=_CURVE)
    treebank = PreparedTreebank(study)
    jobs = [_job(study, treebank, name, wanted, treebank.texts.part) for name, wanted in section.models.items()]
    curves = train_all(study, jobs, stage="constituency", columns=_CURVE)
    if section.main_parser in section.models and section.models[section.main_parser].with_function_tags:
        parser = load_model(study, section.main_parser)
        if parser.held_out is None:
            measure_errors(parser, treebank, study.store)
    if not section.folds:
        _delete_vectors(study)
    return curves


def train_fold(study: Study, treebank: PreparedTreebank, number: int) -> Path:
    section = section_of(study)
    model = section.fold_model or next(iter(section.models))
    name = f"{model}{_FOLD}{number}-of-{section.folds}"
    train_one(study, _job(study, treebank, name, section.models[model], treebank.fold(number)))
    if number == section.folds:
        _delete_vectors(study)
    return model_folder(study.folder, name)


def _delete_vectors(study: Study) -> None:
    """Those that the models and the folds have shared."""
    shutil.rmtree(model_folder(study.folder, VECTORS), ignore_errors=True)


def describe_models(study: Study) -> pd.DataFrame:
    """For each model: its condition and data, the scores of the check that was kept, its time and its folder."""
    columns = ["model", "pretraining", "encoder", "words", "function_tags", "epoch", "f1", "pos", "minutes", "folder"]
    section = section_of(study)
    others = [] if section.main_parser in ("", *section.models) else load_model(study, section.parser).folds
    folders = [model_folder(study.folder, name) for name in section.models] + [fold.folder for fold in others]
    return describe(folders, columns)


def _job(study: Study, treebank: PreparedTreebank, name: str, wanted: Constituency, parts: pd.Series) -> Job:
    settings = _settings(study, name, wanted)
    tags = common_tags(treebank) if wanted.with_function_tags == "all" else section_of(study).function_tags
    contents = Contents(tags if wanted.with_function_tags else (), KINDS if wanted.with_empty_categories else ())
    seed, period_text = study.params.seed, None
    words = None if wanted.train_words == "all" else wanted.train_words
    data = lessons_of(treebank, parts, contents, settings, seed=seed, words=words)
    facts = data.facts | {"pretraining": wanted.pretraining, "preset": wanted.preset}
    if wanted.pretraining == "adapted":
        books = Books(study)
        facts["adapted_to"] = digest_value([settings.encoder, settings.adapt_words, seed, *sorted(books._digests)])[:16]
        period_text = partial(_period_text, books, settings.adapt_words, seed)
    card = Card(kind=CONSTITUENCY, language=EMODE, scheme="Penn", settings=settings, seed=seed, data=facts)
    once = list({id(one): one for one in data.train}.values()) if wanted.with_function_tags else []
    return Job(name, card, data, period_text, partial(_hits_in, study, once))


def _settings(study: Study, name: str, wanted: Constituency) -> Settings:
    """A model that was trained when `strong` was another preset keeps that one, and so do its folds."""
    for folder in (model_folder(study.folder, own) for own in (name, name.partition(_FOLD)[0])):
        if wanted.preset == "strong" and is_model(folder):
            stored = read_card(folder, finished=False).settings
            for version, preset in EARLIER_STRONG.items():
                then = Settings.model_validate({"epochs": stored.epochs} | preset | wanted.settings)
                if stored == then != wanted.resolved:
                    log.info(f"{name} has the preset strong of version {version}. For today's, give it another name.")
                    return stored
    return wanted.resolved


def _hits_in(study: Study, sentences: Sequence[Bracketing]) -> dict[str, Any]:
    """How many tokens of each variant the model learns from, so that a report can say when one is rare."""
    if not sentences:
        return {}
    contexts = contexts_of(study)
    parts = (as_treebank(sentences[start : start + _BATCH]) for start in range(0, len(sentences), _BATCH))
    counts = pd.concat(classified(part, contexts)[["context", "variant"]] for part in parts).value_counts()
    return {
        "hits": {
            digest_of(own): [int(counts.get((name, v), 0)) for v in ("new", "old")] for name, own in contexts.items()
        }
    }


def _period_text(books: Books, words: int, seed: int) -> list[str]:
    """About so many words of sentences from all books, in a random order."""
    chance, share = random.Random(seed), words / books.table.words[books.table.note == ""].sum()
    kept = (text for _, rows in books._books() for text in rows.words[rows.removed_by == ""])
    sentences = [text for number, text in enumerate(kept) if chance.random() < share or not number]
    chance.shuffle(sentences)
    return sentences
