"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path


def data_folder() -> Path:
    return Path(os.environ.get("SYNTAXLAB_DATA") or sys.exit("Set SYNTAXLAB_DATA to the folder of the corpora."))


def run_python(*arguments: object, environment: Mapping[str, str] | None = None) -> tuple[float, float]:
    """The seconds and the peak megabytes of a new process."""
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, env={**os.environ, **(environment or {})}, **quiet).pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run_syntaxlab(*arguments: object, environment: Mapping[str, str] | None = None) -> tuple[float, float]:
    return run_python("-m", "syntaxlab", *arguments, environment=environment)
