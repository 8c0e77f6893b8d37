"""The keys of a parameter file. docs/parameters.md describes each."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from syntaxlab.cells import LengthBins
from syntaxlab.dates import DateOrder
from syntaxlab.errors import UserError, suggest
from syntaxlab.models.devices import DEVICE
from syntaxlab.models.settings import KINDS, Kind, Preset, Settings, settings_for
from syntaxlab.names import MAX_WORDS, METHODS, PAPER_BIN_WIDTH, PAPER_BINS, STARTER_TEXT, STARTERS


def _listed(value: Any) -> Any:
    """Allow one value, or values with commas between, where a list is due."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return [value] if isinstance(value, int) else value


def _wrapped(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def language_code(language: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}", language.lower()):
        raise ValueError(f'"{language}" is not a language code. Write en for English, de for German, and so on.')
    return language.lower()


def _column_name(name: str) -> str:
    """As notebook 01 writes it. It becomes part of file names."""
    return re.sub(r"[^\w-]+", "_", name.strip().lower())


def _labelled(value: Any) -> Any:
    """Treebanks without labels are called by their names."""
    if isinstance(value, dict):
        return value
    labels = [re.sub(r"(\.conllu)?(\.gz)?$", "", Path(str(source)).name) for source in _wrapped(value)]
    if len(set(labels)) < len(labels):
        raise ValueError("two files have the same name. Label them, as in {News: a/test.conllu, Web: b/test.conllu}.")
    return dict(zip(labels, _wrapped(value), strict=True))


Labelled = Annotated[dict[str, Annotated[str, Field(min_length=1)]], BeforeValidator(_labelled)]
Language = Annotated[str, AfterValidator(language_code)]
Positive = Annotated[int, Field(gt=0)]
Numbers = Annotated[list[Positive], BeforeValidator(_listed), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Values = Annotated[list[str], BeforeValidator(_wrapped)]


# In their order, each with the keys that call for it. Training comes first, because 01 may need its `text` model.
_NOTEBOOKS = {
    "03_train_parsers": {"train"},
    "01_prepare_corpus": {"source"},
    "02_validate_annotation": {"source"},
    "04_evaluate_parsers": {"treebanks", "targets"},
    "05_parse_and_measure": {"source"},
    "06_find_trends": {"source"},
    "07_question_trends": {"source"},
    "08_explore": {"source"},
}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    def switched_on(self) -> list[str]:
        return [key for key, value in self if value is True]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'there is no parameter "{key}". {suggest(str(key), cls.model_fields)}')
        return given


class Cleaning(Section):
    running_heads: bool = True
    page_numbers: bool = True
    interjections: bool = True
    bracketed_notes: bool = True
    hyphens: bool = True
    list_markers: bool = True
    speaker_prefixes: bool = True
    false_breaks: bool = True


class Filters(Section):
    capital: bool = True
    ending: bool = True
    quotes: bool = True
    brackets: bool = True
    verb: bool = True


class Corpus(Section):
    source: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_wrapped)] = []
    language: Language
    model: str = "auto"
    parsers: Names = []
    where: dict[str, Values] = {}
    text_column: str = "auto"
    date_column: str = "auto"
    document_column: str = "auto"
    date_order: DateOrder = "auto"
    metadata: str = "auto"
    spellings: str = ""
    sheets: Values = []
    treebanks: Labelled = {}
    targets: Labelled = {}
    old_spellings: str = ""

    @model_validator(mode="after")
    def _has_text(self) -> "Corpus":
        if not (self.source or self.treebanks or self.targets):
            raise ValueError('the parameter "source" is missing or empty. Add it, as in params/quickstart.yml.')
        return self


class Training(Section):
    kind: Kind
    language: Language
    treebank: Annotated[Values, Field(min_length=1)]
    dev: Values = []
    split_hyphens: bool = False
    preset: Preset = "cpu"
    settings: dict[str, Any] = {}

    @property
    def resolved(self) -> Settings:
        return settings_for(self.kind, self.preset, self.settings)

    @field_validator("kind", mode="before")
    @classmethod
    def _known_kind(cls, kind: Any) -> Any:
        if kind not in KINDS:
            raise ValueError(f'there is no kind "{kind}". {suggest(str(kind), KINDS)}')
        return kind

    @field_validator("settings")
    @classmethod
    def _known_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for key in set(settings) - set(Settings.model_fields):
            raise ValueError(f'there is no setting "{key}". {suggest(key, Settings.model_fields)}')
        return Settings(**settings).model_dump(include=set(settings))


class Parameters(Section):
    corpora: dict[str, Corpus]
    seed: Annotated[int, Field(ge=0)] = 0
    device: str = "auto"
    # Notebook 01
    max_unpacked_mb: Positive = 4000
    cleaning: Cleaning = Cleaning()
    filters: Filters = Filters()
    max_words: Positive = MAX_WORDS
    length_bins: Numbers = list(PAPER_BINS)
    bin_width: Positive = PAPER_BIN_WIDTH
    periods: Numbers | Literal["auto"] = "auto"
    per_cell: Positive | Literal["all"] = 450
    # Notebook 02
    sheet_per_decade: Positive = 10
    sheet_format: Literal["xlsx", "csv"] = "xlsx"
    # Notebook 03
    train: dict[str, Training] = {}
    # Notebook 04
    attack_sentences: Positive = 2000
    # Notebook 05
    parsers: Names = []
    tree_distance_engine: Literal["numba", "zss"] = "numba"
    more_metrics: bool = False
    # Notebook 06
    method: str = "clustered"
    cluster: Annotated[str, Field(min_length=1)] = Field("auto", validate_default=True)
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    vote_thresholds: dict[str, Positive] = {}
    # Notebook 07
    shuffles: Annotated[int, Field(ge=20)] = 200
    noise_rate: Annotated[float, Field(gt=0, le=1)] = 0.05
    split_by: Annotated[list[Annotated[str, AfterValidator(_column_name)]], BeforeValidator(_listed)] = []
    # syntaxlab run
    notebooks: Annotated[Names, Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _defaults(cls, given: Any) -> Any:
        """A study that trains needs no corpus, and the notebooks follow from what the study has."""
        if not isinstance(given, dict):
            return given
        if given.get("corpora") == {} and not given.get("train"):
            raise ValueError("corpora is empty. Give it a value, as in params/quickstart.yml.")
        corpora = given["corpora"].values() if isinstance(given.get("corpora"), dict) else ()
        has = {key for corpus in corpora if isinstance(corpus, dict) for key in corpus if corpus[key]}
        has |= {"train"} if given.get("train") else set()
        notebooks = [name for name, needs in _NOTEBOOKS.items() if has & needs] or list(_NOTEBOOKS)
        return {"notebooks": notebooks} | ({"corpora": {}} if given.get("train") else {}) | given

    @field_validator("cluster")
    @classmethod
    def _usual_unit(cls, cluster: str, info: ValidationInfo) -> str:
        if cluster != "auto":
            return cluster
        sources = {source for corpus in info.data.get("corpora", {}).values() for source in corpus.source}
        return "president" if sources == {"sotu"} else "document"

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(DEVICE, device.lower()):
            raise ValueError(
                f'there is no device "{device}". Choose auto, cpu, cuda, or a numbered GPU such as cuda:1.'
            )
        return device.lower()

    @field_validator("train")
    @classmethod
    def _model_names(cls, train: dict[str, Training]) -> dict[str, Training]:
        taken = {*STARTERS, STARTER_TEXT, "auto", "rules", "given", "stanza", "corenlp"}
        for name in train:
            if not re.fullmatch(r"[^\W_][\w-]{0,59}", name) or name.lower() in taken:
                raise ValueError(
                    f'"{name}" cannot name a model. Use up to 60 letters, digits, - and _, and no name that is taken, '
                    'such as "stanza" or a starter\'s.'
                )
            taken.add(name.lower())
        return train

    @field_validator("corpora")
    @classmethod
    def _plain_names(cls, corpora: dict[str, Corpus]) -> dict[str, Corpus]:
        for name in corpora:
            if not re.fullmatch(r"[^\W_][\w -]{0,59}", name):
                raise ValueError(
                    f'"{name}" cannot name a corpus, because it becomes part of file names. '
                    "Use up to 60 letters, digits, spaces, - and _."
                )
        if len({"_".join(name.lower().split()) for name in corpora}) < len(corpora):
            raise ValueError("two names differ only in case or spacing, which file names may not keep. Rename one.")
        return corpora

    @field_validator("method")
    @classmethod
    def _known_method(cls, method: str) -> str:
        if method not in METHODS:
            raise ValueError(f'there is no method "{method}". {suggest(method, METHODS)}')
        return method

    @field_validator("periods")
    @classmethod
    def _rising(cls, periods: list[int] | str) -> list[int] | str:
        if isinstance(periods, list) and (periods != sorted(set(periods)) or periods[0] < 100):
            raise ValueError("list the first year of each period in rising order, such as [1860, 1880, 1900].")
        return periods

    @model_validator(mode="after")
    def _separate_bins(self) -> "Parameters":
        try:
            LengthBins(self.length_bins, self.bin_width)
        except UserError as error:
            raise ValueError(f"length_bins and bin_width: {error}") from None
        return self
