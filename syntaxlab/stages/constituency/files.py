"""Stages whose shards are whole files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.files import reading
from syntaxlab.hashing import digest_files
from syntaxlab.study import Study
from syntaxlab.study.historical_schema import Historical
from syntaxlab.study.shards import Step, Stored, each_shard


def section_of(study: Study) -> Historical:
    if study.params.historical is None:
        raise UserError("The study has no section `historical`. Set params to one like ../params/do-support.yml.")
    return study.params.historical


def file_shards(paths: Sequence[Path]) -> list[pd.DataFrame]:
    """A shard for each file: its `path`, and its `sha256`, so that a changed file is never served from the cache."""
    shards = []
    for path in paths:
        with reading(path):
            shards.append(pd.DataFrame({"path": [str(path)], "sha256": [digest_files([path])]}))
    return shards


def over_files(
    study: Study, function: Step, shards: Sequence[pd.DataFrame], *, stage: str, recipe: object, label: str = ""
) -> Iterator[pd.DataFrame]:
    """The function's result for each file, with progress shown under the `label`, if there is one."""
    stored = Stored(function, folder=study.folder / "shards" / stage, recipe=recipe, params=study.params)
    return each_shard(stored, shards, label=label) if label and shards else stored.map(shards)
