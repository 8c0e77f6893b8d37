"""Running two jobs at a time, with their output shown as if they had run in turn."""

import io
import logging
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import IO, Any

from syntaxlab.commands.executing import stop_kernels

Job = Callable[[IO[str], IO[str]], None]


def side_by_side(jobs: Mapping[str, Job], after: Mapping[str, str]) -> None:
    """`after` has the order in which they are begun, and for each job one that must have ended.

    After a failure, those that are shown before it still run, and the others are stopped.
    """
    waiting, running = [name for name in after if name in jobs], dict[Future[None], str]()
    outputs, ended = {name: _Output() for name in jobs}, dict[str, Future[None]]()
    with ThreadPoolExecutor(2) as pool:
        try:
            for shown in jobs:
                outputs[shown].show()
                while shown not in ended:
                    done = {"", *(name for name in after if name not in jobs), *ended}
                    failed = any(one.exception() for one in ended.values())
                    ready = [name for name in waiting if after[name] in done and (name == shown or not failed)]
                    for name in ready[: 2 - len(running)]:
                        running[pool.submit(jobs[name], outputs[name].out, outputs[name].err)] = name
                        waiting.remove(name)
                    ended |= {running.pop(one): one for one in wait(running, return_when=FIRST_COMPLETED).done}
                ended[shown].result()
        finally:
            logger = logging.getLogger("papermill")  # it would report the kernels that we stop
            was, logger.disabled = logger.disabled, True
            while wait(running, timeout=0.2).not_done:
                stop_kernels()
            logger.disabled = was


class _Output:
    """What a job writes is held back until it is shown."""

    def __init__(self) -> None:
        self._held: list[tuple[IO[str], str]] | None = []
        self._lock = threading.Lock()
        self.out: Any = _Stream(self, sys.stdout)
        self.err: Any = _Stream(self, sys.stderr)

    def write(self, stream: IO[str], text: str) -> None:
        with self._lock:
            if self._held is None:
                print(text, end="", file=stream, flush=True)
            else:
                self._held.append((stream, text))

    def show(self) -> None:
        with self._lock:
            for stream, text in self._held or ():
                print(text, end="", file=stream, flush=True)
            self._held = None


class _Stream(io.TextIOBase):
    def __init__(self, output: _Output, stream: IO[str]) -> None:
        self._output, self._stream = output, stream

    def write(self, text: str) -> int:
        self._output.write(self._stream, text)
        return len(text)
