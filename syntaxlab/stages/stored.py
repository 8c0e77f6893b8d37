"""What a stage has found, kept as tables, so that the report can be written at any time without fitting again."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from syntaxlab._io.export import write_parquet
from syntaxlab._io.files import atomic_text
from syntaxlab._io.hashing import digest_files, digest_value
from syntaxlab._version import __version__
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder

Tables = dict[str, pd.DataFrame]
_VERSION = 1  # raise it when the tables change between releases


class Stored:
    """The tables that were made from a stage's result and from these `files`, with the study's parameters."""

    def __init__(self, study: Study, stage: str, files: Iterable[Path] = ()) -> None:
        self._study, self._folder = study, study.folder / "shards" / "findings" / stage
        contents = [(path.name, digest_files([path])) for path in sorted(files) if path.is_file()]
        run, params = RunFolder(study), study.params.model_dump(mode="json")
        sources = [run.facts("sentences").get("sha256"), run.facts("choice").get("corpora")]
        self._key = digest_value([__version__, _VERSION, run.facts(stage), sources, params, contents])

    def write(self, tables: Tables, saved: Sequence[str]) -> None:
        """`saved` names those in the run's tables/ that go with them."""
        (index := self._folder / "index.json").unlink(missing_ok=True)
        for name, table in tables.items():
            write_parquet(table, self._folder / f"{name}.parquet")
        with atomic_text(index) as file:
            json.dump({"key": self._key, "tables": list(tables), "saved": list(saved)}, file)

    def read(self, save: Callable[[], object]) -> Tables:
        """`save` is called first if they are missing or out of date, as in the run folder of an earlier release."""
        with suppress(OSError, ValueError, KeyError, pa.ArrowException):
            index = self._index()
            saved = (self._study.folder / "tables" / f"{name}.csv" for name in index["saved"])
            if index["key"] == self._key and all(map(Path.exists, saved)):
                return self._tables()
        save()
        return self._tables()

    def table(self, name: str, make: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """One more table, which is slow to `make` and depends on nothing else."""
        stem = digest_value(name)[:8]
        path = self._folder / f"{stem}-{self._key[:16]}.parquet"
        with suppress(OSError, pa.ArrowException):  # not there, or damaged
            return pd.read_parquet(path)
        for earlier in self._folder.glob(f"{stem}-*.parquet"):
            earlier.unlink()
        write_parquet(make(), path)
        return pd.read_parquet(path)

    def _index(self) -> dict[str, list[str] | str]:
        return json.loads((self._folder / "index.json").read_text("utf-8"))

    def _tables(self) -> Tables:
        return {name: pd.read_parquet(self._folder / f"{name}.parquet") for name in self._index()["tables"]}
