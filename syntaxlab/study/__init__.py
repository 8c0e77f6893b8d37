"""A study: its parameters, its run folder, and running its notebooks."""

from syntaxlab.study.folder import Study
from syntaxlab.study.opening import open_run, open_study
from syntaxlab.study.runner import run_study

__all__ = ["Study", "open_run", "open_study", "run_study"]
