"""The logger "syntaxlab", and progress bars for long steps."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from tqdm import tqdm

#: `syntaxlab run` sets this variable if it passes its notebooks' output on to a terminal.
ON_TERMINAL = "SYNTAXLAB_TERMINAL"
log = logging.getLogger("syntaxlab")
_within_a_bar = ContextVar("within_a_bar", default=False)


class _Console(logging.Handler):
    """Counts of sentences that were left out must be seen, so they are shown unless the program shows logs itself."""

    def emit(self, record: logging.LogRecord) -> None:
        if any(getattr(handler, "stream", None) in (sys.stdout, sys.stderr) for handler in logging.root.handlers):
            return
        if record.levelno >= logging.WARNING:
            sys.stderr.write(f"Warning: {record.getMessage()}\n")
        else:
            print(record.getMessage(), flush=True)  # noqa: T201


log.addHandler(_Console())
log.setLevel(log.level or logging.INFO)


@cache
def warn_once(message: str) -> None:
    """For a file that one step reads several times."""
    log.warning(message)


def progress_bar(label: str, total: int) -> tqdm:
    """A bar in a terminal and in JupyterLab. Anywhere else, a logged line each minute and one at the end."""
    times = "[{elapsed}<{remaining}{postfix}]"
    if _within_a_bar.get():
        return tqdm(total=total, disable=True)
    if _is_watched():
        layout = "{desc}: {percentage:3.0f}%|{bar:20}| " + times
        return tqdm(total=total, desc=label, file=sys.stdout, mininterval=1, bar_format=layout)
    layout = "{desc}: {percentage:.0f}% " + times
    return tqdm(total=total, desc=label, file=_Lines(), mininterval=60, miniters=1, position=0, bar_format=layout)


@contextmanager
def one_bar(label: str, scan: Any) -> Iterator[Iterator[Any]]:
    """The parts of a `Scan`. If there are several, one bar for all takes the place of each one's own bars."""
    if scan.is_small:
        yield scan.parts()
        return

    def parts() -> Iterator[Any]:
        for part in scan.parts():
            yield part
            progress.update(len(part))
            gc.collect(0)

    with progress_bar(label, len(scan)) as progress:
        outer, usual = _within_a_bar.get(), gc.get_threshold()
        _within_a_bar.set(True)
        gc.set_threshold(1_000_000)  # or Python would search each part's trees for cycles again and again
        try:
            yield parts()
        finally:
            _within_a_bar.set(outer)
            gc.set_threshold(*usual)


def in_jupyterlab() -> bool:
    """Whether a person runs this notebook. JupyterLab lets a cell ask for input, and papermill does not."""
    return bool((shell := _kernel()) and shell.get_parent().get("content", {}).get("allow_stdin"))


def _is_watched() -> bool:
    return bool(os.environ.get(ON_TERMINAL)) or in_jupyterlab() if _kernel() else sys.stdout.isatty()


def _kernel() -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


class _Lines:
    """A file for tqdm that logs each state but the first, and none twice."""

    _last: str | None = None

    def write(self, text: str) -> None:
        if state := text.strip():
            if self._last not in (None, state):
                log.info(state)
            self._last = state
