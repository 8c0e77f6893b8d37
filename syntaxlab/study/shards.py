"""A heavy stage is one function mapped over shards of a table.

Each result is written atomically under a hash of the shard, of the code, and of the recipe, which is everything
else that the result depends on. Reuse, resuming and a cluster are therefore one and the same thing.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from syntaxlab.hashing import digest_code, digest_value
from syntaxlab.logs import progress_bar
from syntaxlab.saving import write_parquet
from syntaxlab.study.crashes import despite_crashes
from syntaxlab.study.schema import Parameters
from syntaxlab.study.workers import client_of, code_version, run_checked

Step = Callable[[pd.DataFrame], pd.DataFrame]
#: Gives what stands for the result of a single row, and the error that it raised.
Rescue = Callable[[pd.DataFrame, str], pd.DataFrame]

_AHEAD = 8  # shards for each worker that may be done while an earlier one is not


def split(table: pd.DataFrame, weights: pd.Series, *, size: int) -> list[pd.DataFrame]:
    """Consecutive rows in shards whose weights (characters, say, or words) sum to about `size`."""
    numbers = (np.cumsum(weights.to_numpy()) - weights.to_numpy()) // size
    return [shard for _, shard in table.groupby(numbers)]


@dataclass(eq=False)
class _Job:
    shard: pd.DataFrame
    path: Path
    result: pd.DataFrame | None
    future: Any = None


class Stored:
    """`function`, with its results kept in `folder`. `recipe` is JSON data, and `params` say where it runs.

    A shard's index is no part of its hash, so the function must not use it.
    """

    def __init__(
        self,
        function: Step,
        *,
        folder: Path,
        recipe: object,
        params: Parameters | None = None,
        rescue: Rescue | None = None,
    ) -> None:
        self._function, self._folder, self._recipe = function, folder, digest_value([recipe, digest_code(function)])
        self._params, self._rescue = params if getattr(function, "portable", True) else None, rescue
        self.reused = 0

    def map(self, shards: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """The results in the shards' order. Shards are taken only as they are needed, so memory stays flat."""
        jobs: deque[_Job] = deque()
        workers = 1
        try:
            for shard in shards:
                jobs.append(job := self._job(shard))
                client = client_of(self._params) if self._params and job.result is None else None
                if client:
                    job.future = self._submit(shard)
                    workers = max(1, len(client.nthreads()))
                    while sum(one.future is not None for one in jobs) > workers:
                        self._collect(jobs)
                elif job.result is None:
                    self._finish(job, lambda: self._function(job.shard))
                while jobs and (jobs[0].result is not None or len(jobs) > _AHEAD * workers):
                    yield self._next(jobs)
            while jobs:
                yield self._next(jobs)
        finally:
            for job in jobs:
                if job.future is not None:
                    job.future.cancel()

    def _job(self, shard: pd.DataFrame) -> _Job:
        content = self._recipe + shard.to_json(orient="split", index=False)
        path = self._folder / f"{hashlib.sha256(content.encode()).hexdigest()}.parquet"
        try:
            result = pd.read_parquet(path)
        except (OSError, pa.ArrowException):  # not there, or damaged
            return _Job(shard, path, None)
        self.reused += 1
        return _Job(shard, path, result)

    def _submit(self, shard: pd.DataFrame) -> Any:
        assert self._params
        version = code_version(self._function)
        return client_of(self._params).submit(run_checked, version, self._function, shard, pure=False)

    def _next(self, jobs: deque[_Job]) -> pd.DataFrame:
        while jobs[0].result is None:
            self._collect(jobs)
        return jobs.popleft().result

    def _collect(self, jobs: Iterable[_Job]) -> None:
        """Wait for any shard, and store each that is done."""
        running = [job for job in jobs if job.future is not None]
        from distributed import as_completed

        next(iter(as_completed([job.future for job in running], loop=running[0].future.client.loop)))
        for job in running:
            if job.future.done():
                self._finish(job, job.future.result)

    def _finish(self, job: _Job, work: Callable[[], pd.DataFrame]) -> None:
        run = self._function if job.future is None else lambda part: self._submit(part).result()
        parts = despite_crashes(job.shard, run, self._rescue, first=work) if self._rescue else [work()]
        write_parquet(pd.concat(parts, ignore_index=True) if parts[1:] else parts[0], job.path)
        job.result, job.future = pd.read_parquet(job.path), None  # so that fresh and reused results have the same types


def each_shard(stored: Stored, shards: Sequence[pd.DataFrame], *, label: str) -> Iterator[pd.DataFrame]:
    """`stored.map` with a progress bar."""
    with progress_bar(label, len(shards)) as progress:
        for result in stored.map(shards):
            if stored.reused:
                progress.set_postfix_str(f"{stored.reused} of {len(shards)} shards reused", refresh=False)
            progress.update()
            yield result


def map_shards(function: Step, shards: Sequence[pd.DataFrame], *, label: str, **options: Any) -> list[pd.DataFrame]:
    """`function`'s result for each shard. The `options` are those of `Stored`."""
    return list(each_shard(Stored(function, **options), shards, label=label))
