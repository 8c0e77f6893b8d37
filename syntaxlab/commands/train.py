"""`syntaxlab train`: a parser for Early Modern English in one step, or the errors of an older one."""

import argparse
from collections.abc import Callable
from pathlib import Path

from syntaxlab._io.errors import UserError
from syntaxlab.names import EARLY_PARSERS


def add_command(command: Callable[..., Callable[..., object]]) -> None:
    add = command("train", _train, "Train a parser for Early Modern English, and measure its errors. It resumes.")
    add(
        "--preset",
        choices=EARLY_PARSERS,
        default="quick",
        help="for a first look, or to publish (default: %(default)s)",
    )
    add("--treebank", nargs="+", default=[], metavar="PATH", help=".psd files or folders (default: pceec2, fetched)")
    add("--metadata", default="", metavar="TABLE", help="the year of each of the treebank's texts")
    add("--out", type=Path, metavar="DIR", help="the model's folder (default: in your cache, where `parse` finds it)")
    add("--measure", type=Path, metavar="MODEL", help="train nothing, and only measure the errors of this model")
    add("--device", default="auto", metavar="D", help="auto, cpu or cuda (default: %(default)s)")


def _train(options: argparse.Namespace) -> None:
    from syntaxlab.parsers.early_english import measure_model, trained_model

    common = {"metadata": options.metadata, "device": options.device}
    if options.measure:
        if options.out:
            raise UserError("--measure writes into the model's own folder. Leave out --out.")
        measure_model(options.measure, options.treebank, **common)
        print(f"The errors of {options.measure} are measured. `fit` now corrects what it finds.")
    else:
        folder = trained_model(
            options.preset, options.treebank, folder=options.out and options.out.absolute(), **common
        )
        print(f"The model is ready in {folder}. To train another there, delete that folder first.")
