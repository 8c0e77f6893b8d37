"""A trained model's folder: model.json, vocabulary.json and weights.safetensors, none of which can hold code."""

import json
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.numpy import load, save

from syntaxlab._io.errors import UserError, check_format
from syntaxlab._io.files import atomic
from syntaxlab._io.hashing import digest_files
from syntaxlab._io.logs import log
from syntaxlab.names import STARTER_LANGUAGES
from syntaxlab.parsers.networks.settings import Kind, Settings

#: The version of the folder's layout, and of the networks that its weights fit.
#: Text models of format 1 lack the network for lemmas, XPOS and features.
#: Parsers of formats 1 and 2 lack what they were trained on: `TRAINING`, or in the card a constituency model's `hits`.
#: Format 4 adds settings, and a constituency model's empty categories.
#: Format 5 records the commit of an encoder from Hugging Face. For earlier ones `Settings` supplies the pinned commit.
#: It also adds the setting `one_subject`, with its weights.
FORMAT = 5
CARD, VOCABULARY, WEIGHTS, CHECKPOINT = "model.json", "vocabulary.json", "weights.safetensors", "checkpoint.pt"
#: In a text model's folder, the vocabulary and the weights of its network for lemmas, XPOS and features.
MORPHOLOGY, MORPHOLOGY_WEIGHTS = "morphology.json", "morphology.safetensors"
MORPHOLOGY_SCORES = ("lemmas", "xpos", "features")
#: In a model's folder, the encoder that was adapted for it.
ENCODER = "encoder"
#: Beside constituency models while they are trained, frozen encoders' vectors for their training sentences.
#: Version 0.5 kept them in each model's own folder.
VECTORS = ".vectors"
#: In a dependency parser's folder, the trees that it learnt from. They show how common a variant was.
TRAINING = "training.conllu.gz"
_STARTERS = Path(__file__).parents[2] / "starters"
STARTER_VARIANTS = _STARTERS / "variants.csv"

_DAMAGE = (OSError, ValueError, KeyError, TypeError, RuntimeError, EOFError, pickle.UnpicklingError, SafetensorError)
Weights = Mapping[str, NDArray[Any]]


class Card(BaseModel):
    """What model.json says. `curve` has a row for each check, and the saved weights are those of the best.

    `morphology` is the curve of a text model's second network, which is trained after the tagger, or an `encoder`
    parser's. `calibration` corrects a parser's probabilities.
    """

    format: int = FORMAT
    kind: Kind | Literal["constituency"]
    language: str
    scheme: str
    settings: Settings
    seed: int
    data: dict[str, Any]
    versions: dict[str, str] = {}
    curve: list[dict[str, Any]] = []
    morphology: list[dict[str, Any]] = []
    calibration: tuple[float, float] | None = None
    finished: bool = False

    @property
    def has_encoder(self) -> bool:
        return self.kind in ("towerparse", "encoder") or self.data.get("pretraining", "none") != "none"


def morphology_score(row: Mapping[str, Any]) -> float:
    """What picks the best row of `Card.morphology`."""
    return sum(row.get(name, 0) for name in MORPHOLOGY_SCORES)


def is_model(folder: Path) -> bool:
    return (folder / CARD).is_file()


@contextmanager
def intact(folder: Path) -> Iterator[None]:
    """Turn a failure to make sense of the folder's files into a message."""
    try:
        yield
    except _DAMAGE as error:
        problem = str(error).partition("\n")[0][:200]
        raise UserError(f"The model in {folder} is damaged ({problem}). Copy it again, or train it again.") from None


def read_card(folder: Path, *, finished: bool = True) -> Card:
    if not is_model(folder):
        raise UserError(
            f"{folder} is not a trained model: it has no {CARD}. Name a folder that notebook 03 or 12 made."
        )
    with intact(folder):
        values = read_json(folder / CARD)
        check_format(folder / CARD, values["format"], FORMAT)
        card = Card.model_validate(values)
    if finished and not card.finished:
        raise UserError(f"The training of {folder} was interrupted. Run its notebook again, and it goes on from there.")
    return card


def starter_folder(name: str, language: str) -> Path:
    if language not in STARTER_LANGUAGES:
        raise UserError(
            f'"{name}" is there for English (en) and German (de), not for "{language}". Train a model with '
            "notebook 03, or choose one of Stanza's or spaCy's (see docs/parsers.md)."
        )
    return _STARTERS / language / (name.partition("-")[2] or "text")


def check_language(folder: Path, card: Card, language: str, *, only_warn: bool) -> None:
    if card.language != language:
        problem = f'The model {folder} is for the language "{card.language}", but the text is in "{language}".'
        if not only_warn:
            raise UserError(f"{problem} Choose another; in a study, give that corpus its own `parsers`.")
        log.warning(problem)


def write_card(folder: Path, card: Card) -> None:
    write_json(folder / CARD, card.model_dump(mode="json"), indent=1)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig"))


def write_json(path: Path, value: Any, *, indent: int | None = None) -> None:
    with atomic(path) as scratch:
        text = json.dumps(value, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
        scratch.write_text(text + "\n", encoding="utf-8")


def digest_model(folder: Path) -> str:
    """It identifies the model. Stored trees and scores name their model by it, so it must never change."""
    return digest_files(path for path in sorted(folder.iterdir()) if path.suffix in (".json", ".safetensors", ".pt"))


def write_weights(folder: Path, weights: Weights, *, precision: str, file: str = WEIGHTS) -> None:
    """In int8, each row of a large matrix has its own scale, under the matrix's name with ".scale" added."""
    stored = {}
    for name, array in weights.items():
        if precision == "int8" and array.ndim > 1 and array.shape[-1] >= 16 and array.dtype.kind == "f":
            scale = np.maximum(np.abs(array).max(axis=-1, keepdims=True), 1e-12) / 127
            stored[name], stored[f"{name}.scale"] = np.rint(array / scale).astype(np.int8), scale.astype(np.float32)
        else:
            stored[name] = array.astype(np.float16) if precision == "float16" and array.dtype.kind == "f" else array
    with atomic(folder / file) as scratch:
        scratch.write_bytes(save({name: np.ascontiguousarray(array) for name, array in stored.items()}))


def read_weights(folder: Path, file: str = WEIGHTS) -> Weights:
    stored = load((folder / file).read_bytes())
    scaled = {name: stored[name] * stored.pop(f"{name}.scale") for name in list(stored) if f"{name}.scale" in stored}
    return {name: a.astype(np.float32) if a.dtype.kind == "f" else a for name, a in (stored | scaled).items()}
