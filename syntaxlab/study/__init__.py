"""A study: its parameters, its run folder, and running its notebooks."""

from typing import Any

from syntaxlab.study.opening import open_run, open_study
from syntaxlab.study.study import Study

__all__ = ["Study", "open_run", "open_study", "run_study"]


def __getattr__(name: str) -> Any:
    """`run_study` was released here, but needs every layer, so it is imported when it is first used."""
    if name != "run_study":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from syntaxlab.commands.running import run_study

    return run_study
