"""The models under a study's `train`, and the treebanks that they learn from."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.logs import log
from syntaxlab.models.folder import MORPHOLOGY_SCORES, Card, is_model, read_card, starter_folder
from syntaxlab.names import ALL_STARTERS
from syntaxlab.parsers.protocol import scheme_of
from syntaxlab.stages.training import Job, describe, train_all
from syntaxlab.study import Study
from syntaxlab.study.run_folder import model_folder
from syntaxlab.study.schema import Training
from syntaxlab.training.data import read_data

_CURVE = ["model", "kind", "epoch", "loss", "las", "uas", "upos", "seconds", "device", *MORPHOLOGY_SCORES]


def train(study: Study) -> pd.DataFrame:
    """Train each model, or go on where its training stopped. Returns the learning curves.

    There is a row for each check: `model, kind, epoch, loss, seconds, device`, and the scores on the held-out
    sentences: `las` and `uas`, or for a text model `upos`, `lemmas`, `xpos` and `features`. A finished model is not
    trained again.
    """
    if not study.params.train:
        log.info("The study has nothing under `train`. params/train.yml shows how to add a model.")
        return pd.DataFrame(columns=_CURVE)
    jobs: dict[str, Job] = {}
    for name, wanted in study.params.train.items():
        jobs[name] = _job(study, name, wanted, jobs)
    return train_all(study, list(jobs.values()), stage="training", columns=_CURVE)


def describe_models(study: Study) -> pd.DataFrame:
    """For each trained model: its data, the scores of the epoch that was kept, its size and its folder."""
    columns = ["model", "kind", "words", "epoch", "las", "uas", "upos", *MORPHOLOGY_SCORES]
    return describe(study, study.params.train, [*columns, "minutes", "megabytes", "folder"])


def _start(study: Study, name: str, wanted: Training) -> Path:
    if wanted.start in ALL_STARTERS:
        return starter_folder(wanted.start, wanted.language)
    names = list(study.params.train)
    if wanted.start in names[: names.index(name)]:
        return model_folder(study.folder, wanted.start)
    if not is_model(Path(wanted.start)):
        raise UserError(
            f'train.{name}.start: "{wanted.start}" is no model. Name a starter such as starter-biaffine, a model\'s '
            "./folder, or a model that stands above this one under `train`."
        )
    return Path(wanted.start)


def _job(study: Study, name: str, wanted: Training, earlier: Mapping[str, Job]) -> Job:
    data = read_data(wanted.treebank, wanted.dev, hyphens=wanted.split_hyphens, taught=wanted.taught)
    if wanted.start:
        start = _start(study, name, wanted)
        # A model that goes on from a taught one has that teacher's mistakes too.
        before = earlier[wanted.start].card if wanted.start in earlier else read_card(start)
        taught = {key: value for key, value in before.data.items() if key == "taught"}
        data = replace(data, start=start, facts=taught | data.facts | {"start": Path(wanted.start).name})
    if wanted.kind == "text" and {tag for tree in data.train for tag in tree.tags} == {"_"}:
        raise UserError(f"{', '.join(wanted.treebank)}: there are no tags (field 4) for {name} to learn. Add them.")
    scheme = scheme_of(relation for tree in data.train for relation in tree.relations)
    about: dict[str, Any] = wanted.model_dump(include={"kind", "language"}) | {"seed": study.params.seed}
    return Job(name, Card(**about, scheme=scheme, settings=wanted.resolved, data=data.facts), data)
