"""The kinds of model that can be trained, and the size and schedule of each preset."""

from typing import Any, Final, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from syntaxlab._io.errors import suggest

Kind = Literal["biaffine", "crf2o", "stackptr", "towerparse", "encoder", "stanza", "spacy", "text"]
Preset = Literal["cpu", "gpu"]
Pretraining = Literal["none", "modern", "adapted"]
CONSTITUENCY: Final = "constituency"
#: The parsers that are our own networks, and those of them that give each arc a probability.
WITH_PROBABILITIES = ("biaffine", "crf2o", "towerparse", "encoder")
OWN_PARSERS = (*WITH_PROBABILITIES, "stackptr")
KINDS: tuple[str, ...] = get_args(Kind)
#: Settings that stored models, study files and manifests may have, and that no longer mean anything.
_RETIRED = ("muon",)
#: The commit on Hugging Face of each encoder that a preset or a starter uses, so that no update changes the trees.
PINNED = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "deepset/gbert-base": "d50cb1df9660ff2de1af8a5362d322b3d5a1a28a",
    "distilbert/distilbert-base-uncased": "12040accade4e8a0f71eabdb258fecc2e7e948be",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}
# The sizes of Dozat and Manning (2017), which SuPar, Stanza and Ma et al. (2018) follow closely.
_FULL = {"epochs": 150, "check_every": 5, "batch_words": 5000, "learning_rate": 2e-3, "dropout": 0.33, "layers": 3}
_FULL |= {"width": 400, "arc_width": 500, "relation_width": 100}
#: What the preset `strong` was in earlier versions, whose models are still in users' run folders.
EARLIER_STRONG: dict[str, dict[str, Any]] = {
    "0.6": {"epochs": 8, "checks_per_epoch": 2, "batch_words": 1400, "learning_rate": 3e-3, "dropout": 0.15}
    | {"arc_width": 192, "joined_share": 0.7, "tell_joined": True, "standardise": True, "repeat_rare": 2}
    | {"encoder": "FacebookAI/roberta-base", "encoder_layers": 8, "modern_spelling": True, "quantize": True},
    "0.5": {"checks_per_epoch": 2, "batch_words": 1800, "learning_rate": 3e-3, "dropout": 0.15}
    | {"arc_width": 192, "joined_share": 0.6, "tell_joined": True, "standardise": True}
    | {"encoder": "intfloat/e5-small-v2", "encoder_layers": 8, "modern_spelling": True, "quantize": True},
}

_PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "biaffine": {"cpu": {}, "gpu": _FULL},
    "crf2o": {"cpu": {"epochs": 10}, "gpu": _FULL},
    "stackptr": {"cpu": {}, "gpu": _FULL | {"width": 512, "arc_width": 512, "relation_width": 128, "beam": 10}},
    "stanza": {"cpu": {"epochs": 12, "arc_width": 100}, "gpu": _FULL | {"arc_width": 400, "dropout": 0.5}},
    "towerparse": {
        "cpu": {"epochs": 10, "layers": 1, "learning_rate": 2e-3},
        "gpu": _FULL
        | {"epochs": 30, "check_every": 1, "batch_words": 1000, "learning_rate": 1e-3, "dropout": 0.1, "layers": 0}
        | {"encoder_layers": 12, "fine_tune": True},
    },
    "encoder": {
        "cpu": {"epochs": 16, "learning_rate": 2e-3, "arc_width": 256, "encoder_layers": 9, "follow_dev": True},
        "gpu": _FULL | {"epochs": 60, "batch_words": 2000, "layers": 2, "encoder_layers": 12, "follow_dev": True},
    },
    "spacy": {
        "cpu": {"batch_words": 600, "learning_rate": 2e-3, "dropout": 0.15, "layers": 4, "width": 96, "arc_width": 64},
        "gpu": {"epochs": 40, "learning_rate": 1e-3, "dropout": 0.2, "layers": 8, "width": 256, "arc_width": 128},
    },
    CONSTITUENCY: {
        "cpu": {"epochs": 3, "checks_per_epoch": 3, "batch_words": 700, "learning_rate": 3e-3, "dropout": 0.12}
        | {"arc_width": 192, "encoder": "distilbert/distilbert-base-uncased", "encoder_layers": 6},
        "strong": EARLIER_STRONG["0.6"] | {"made_clauses": 0.07, "one_subject": True},
        "gpu": _FULL
        | {"epochs": 15, "check_every": 1, "batch_words": 2500, "learning_rate": 1.5e-3, "dropout": 0.25, "layers": 2}
        | {"encoder": "FacebookAI/roberta-base", "encoder_layers": 12, "fine_tune": True, "adapt_words": 100_000_000},
    },
    "text": {
        "cpu": {"epochs": 15, "layers": 1, "width": 128, "embedding": 64},
        "gpu": {"epochs": 60, "check_every": 5, "batch_words": 3000, "dropout": 0.33},
    },
}


class Settings(BaseModel):
    """The sizes and the schedule of a model."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    epochs: int = Field(20, gt=0)
    """The passes over the treebank."""
    check_every: int = Field(1, gt=0)
    """The passes between two checks on the `dev` sentences."""
    checks_per_epoch: int = Field(1, gt=0)
    """Divides each pass into so many parts, which `check_every` then counts."""
    batch_words: int = Field(1000, gt=0)
    """The words in a batch."""
    learning_rate: float = Field(4e-3, gt=0)
    """Its peak, after the first 3% of training. It then falls to 0."""
    dropout: float = Field(0.25, ge=0, lt=1)
    """The share of values dropped in training."""
    layers: int = Field(2, ge=0)
    """The network's depth."""
    width: int = Field(200, ge=8)
    """Its width."""
    embedding: int = Field(100, ge=8, multiple_of=2)
    """The size of a word's vector."""
    arc_width: int = Field(200, ge=8)
    """The size of the layer that scores arcs."""
    relation_width: int = Field(64, ge=8)
    """The same for relations."""
    beam: int = Field(1, gt=0)
    """The width of `stackptr`'s search."""
    encoder: str = "FacebookAI/xlm-roberta-base"
    """A pretrained encoder's name on Hugging Face, or its `./folder`."""
    encoder_revision: str | None = None
    """Its commit. By default, the one that syntaxlab fixes, or else the cache's or the newest."""
    encoder_layers: int = Field(8, gt=0)
    """How many of its layers are used."""
    fine_tune: bool = False
    """Train the encoder too."""
    noise: float = Field(0, ge=0, le=0.5)
    """The share of words that are misspelt in training."""
    follow_dev: bool = False
    """Of several treebanks, parse as that of the `dev` sentences would."""
    joined_share: float = Field(0.5, ge=0, le=1)
    """The share of a Penn treebank's sentences that are joined into longer ones, as in books."""
    tell_joined: bool = False
    """Tell the network when a sentence may hold several main clauses."""
    repeat_rare: int = Field(1, gt=0)
    """How often in a pass it sees each question and imperative."""
    made_clauses: float = Field(0, ge=0, le=1)
    """The share of its sentences from which a question or a like rare clause is made, to learn from too."""
    one_subject: bool = False
    """Choose one subject for each clause, among its noun phrases and an empty one."""
    modern_spelling: bool = False
    """Give the encoder Early Modern words in today's spelling."""
    quantize: bool = False
    """Let a constituency model's encoder compute in 8-bit integers."""
    standardise: bool = False
    """Scale the encoder's vectors to a common mean and spread."""
    adapt_words: int = Field(200_000, gt=0)
    """The words of the books on which an encoder is adapted."""
    precision: Literal["float32", "float16", "int8"] = "float32"
    """How the weights are stored: `float32`, `float16` or `int8`."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, given: Any) -> Any:
        """Without the retired settings, and with the pinned commit where none is named, as in formats 1 to 4."""
        if not isinstance(given, dict):
            return given
        encoder = str(given.get("encoder", cls.model_fields["encoder"].default))
        revision = given.get("encoder_revision") or PINNED.get(encoder)
        return {key: given[key] for key in given if key not in _RETIRED} | {"encoder_revision": revision}


def settings_for(kind: str, preset: str, changes: dict[str, Any]) -> Settings:
    return Settings(**_PRESETS[kind][preset] | changes)


def checked_settings(changes: dict[str, Any]) -> dict[str, Any]:
    """The changes to a preset that a study names, each in its proper type."""
    if unknown := [key for key in changes if key not in (*Settings.model_fields, *_RETIRED)]:
        raise ValueError(f'there is no setting "{unknown[0]}". {suggest(unknown[0], Settings.model_fields)}')
    named = {key for key in changes if key != "encoder_revision" or changes[key]}  # the preset may name the encoder
    return Settings(**changes).model_dump(include=named)


def for_morphology(kind: str, settings: Settings) -> Settings:
    """The settings of a model's second network. Over an encoder, it needs only one small layer."""
    if kind != "encoder":
        return settings
    small = {"layers": 0, "width": min(128, settings.width), "embedding": min(64, settings.embedding)}
    return settings.model_copy(update=small | {"batch_words": 500})
