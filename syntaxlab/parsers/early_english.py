"""The parser for Early Modern English. Its treebank's terms let no model ship, so each user trains one, once."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from syntaxlab._io.cache import cache_folder, lasting_folder
from syntaxlab._io.errors import UserError
from syntaxlab._io.logs import log
from syntaxlab.names import EMODE
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.parsers.held_out import read_held_out
from syntaxlab.parsers.networks.settings import CONSTITUENCY, settings_for
from syntaxlab.parsers.training.cross_validation import cross_validate
from syntaxlab.parsers.training.measuring import measure_errors
from syntaxlab.parsers.training.penn_treebank import TrainingTreebank
from syntaxlab.steps.store import Store
from syntaxlab.treebanks.historical import credit


class Recipe(NamedTuple):
    """`changes` are to the settings of the preset strong, and `cost` is for PCEEC2."""

    changes: dict[str, Any]
    cost: str


_QUICK = {"encoder_layers": 4, "epochs": 1, "checks_per_epoch": 4, "batch_words": 1000, "dropout": 0.1}
_QUICK |= {"joined_share": 1, "tell_joined": False}
#: The best comes first.
PRESETS = {
    "strong": Recipe({"epochs": 4}, "one to three hours of one core, and 6 GB of disk"),
    "quick": Recipe(_QUICK, "up to an hour of one core, and 4 GB of disk"),
}
TREEBANK = "pceec2"


def cached_folder(preset: str) -> Path:
    return lasting_folder() / "models" / f"{EMODE}-{preset}"


def default_model(*, device: str = "auto") -> Path:
    """The best model in the user's cache. Without one it offers to train one, where someone can answer."""
    for folder in filter(read_held_out, map(cached_folder, PRESETS)):
        return folder
    choices = "; ".join(
        f"{name} {'was begun, and goes on' if cached_folder(name).exists() else f'takes {recipe.cost}'}"
        for name, recipe in reversed(PRESETS.items())
    )
    offer = (
        "No parser for Early Modern English may come with syntaxlab, but it can train one now, and keep it for all "
        f"your studies. It fetches the treebank PCEEC2 and an encoder of 500 MB. {credit(TREEBANK)} Of the presets, "
        f"{choices}."
    )
    if (preset := _answer(f"{offer}\nType quick or strong to begin, or nothing to stop: ")) not in PRESETS:
        raise UserError(
            f'{offer} To begin, name one as the parser, as in parse(texts, "quick"), or run `syntaxlab train`.'
        )
    return trained_model(preset, device=device)


def trained_model(
    preset: str, treebank: Sequence[str] = (), *, folder: Path | None = None, metadata: str = "", device: str = "auto"
) -> Path:
    """The folder of the preset's model, by default in the user's cache. If it is not finished, it is trained now."""
    folder, sources = folder or cached_folder(preset), list(treebank) or [TREEBANK]
    if read_held_out(folder):
        return folder
    from syntaxlab.parsers.networks.pretrained import encoder_config

    recipe = PRESETS[preset]
    log.info(
        f"Training a parser with the preset {preset} on {', '.join(sources)}, into {folder}. On PCEEC2 that takes "
        f"{recipe.cost}. You can stop at any time, and the same call goes on. The model falls under its treebank's "
        "terms, so do not pass it on."
    )
    settings = settings_for(CONSTITUENCY, "strong", recipe.changes)
    encoder_config(settings.encoder, settings.encoder_revision)  # so that a missing encoder shows at once
    trees = TrainingTreebank(sources, Store(cache_folder() / "shards"), metadata=metadata)
    cross_validate(folder, trees, settings, preset=preset, device=device)
    return folder


def measure_model(folder: Path, treebank: Sequence[str] = (), *, metadata: str = "", device: str = "auto") -> None:
    """Let any constituency model parse those texts of the treebank that it has not learnt from, and keep the trees."""
    parser, store = ConstituencyParser(folder, device=device), Store(cache_folder() / "shards")
    measure_errors(parser, TrainingTreebank(list(treebank) or [TREEBANK], store, metadata=metadata), store)


def _answer(question: str) -> str:
    """Nothing in a script, and in a notebook that papermill runs."""
    try:
        return input(question).strip().lower() if "ipykernel" in sys.modules or sys.stdin.isatty() else ""
    except (EOFError, OSError, NotImplementedError):
        return ""
