"""The keys of a parameter file. docs/parameters.md describes each."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from syntaxlab.cells import LengthBins
from syntaxlab.dates import DateOrder
from syntaxlab.errors import UserError
from syntaxlab.models.devices import DEVICE
from syntaxlab.models.settings import KINDS, OWN_PARSERS, Kind, Preset, Settings, settings_for
from syntaxlab.names import EMODE, MAX_UNPACKED_MB, MAX_WORDS, METHODS, PAPER_BIN_WIDTH, PAPER_BINS
from syntaxlab.study import sections
from syntaxlab.study.historical_schema import Historical
from syntaxlab.study.sections import Labelled, ModelSettings, Names, Numbers, Positive, Section, Values, one_of


def language_code(language: str) -> str:
    if language.lower() == EMODE:
        raise ValueError("Early Modern English has notebooks of its own: see params/early-english.yml. Here, write en.")
    if not re.fullmatch(r"[a-z]{2,3}", language.lower()):
        raise ValueError(f'"{language}" is not a language code. Write en for English, de for German, and so on.')
    return language.lower()


def _column_name(name: str) -> str:
    """As notebook 01 writes it. It becomes part of file names."""
    return re.sub(r"[^\w-]+", "_", name.strip().lower())


Language = Annotated[str, AfterValidator(language_code)]
Columns = Annotated[Names, AfterValidator(lambda names: [_column_name(name) for name in names if name.strip()])]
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
    "09_count_constructions": {"constructions"},
    "10_discover": {"source"},
    "11_prepare_early_english": {"historical"},
    "12_train_constituency": {"models", "parser"},
    "13_evaluate_for_search": {"scored"},
    "14_search_and_count": {"historical"},
}


class Cleaning(Section):
    running_heads: bool = True
    page_numbers: bool = True
    interjections: bool = True
    bracketed_notes: bool = True
    hyphens: bool = True
    list_markers: bool = True
    speaker_prefixes: bool = True
    false_breaks: bool = True
    markup: bool = True


class Filters(Section):
    capital: bool = True
    ending: bool = True
    quotes: bool = True
    brackets: bool = True
    verb: bool = True
    masked: bool = True
    formula: bool = False


class Corpus(Section):
    source: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(sections.wrapped)] = []
    language: Language
    model: str = "auto"
    parsers: Names = []
    where: dict[str, Values] = {}
    text_column: str = "auto"
    date_column: str = "auto"
    document_column: str = "auto"
    date_order: DateOrder = "auto"
    metadata: str = "auto"
    keep: Annotated[list[Annotated[str, one_of("choice", ("copies", "verse"))]], BeforeValidator(sections.listed)] = []
    spellings: str = ""
    normalised: str = ""
    sheets: Values = []
    gold: Values = []
    treebanks: Labelled = {}
    targets: Labelled = {}
    old_spellings: str = ""

    @model_validator(mode="after")
    def _has_text(self) -> "Corpus":
        if not (self.source or self.treebanks or self.targets):
            raise ValueError('the parameter "source" is missing or empty. Add it, as in params/quickstart.yml.')
        return self


class Training(Section):
    kind: Annotated[Kind, one_of("kind", KINDS)]

    language: Language
    treebank: Annotated[Values, Field(min_length=1)]
    dev: Values = []
    taught: Values = []
    start: str = ""
    split_hyphens: bool = False
    preset: Preset = "cpu"
    settings: ModelSettings = {}

    @model_validator(mode="after")
    def _only_for_own_parsers(self) -> Self:
        if self.kind not in OWN_PARSERS and (self.start or self.resolved.noise):
            raise ValueError(f"`start` and `noise` are for the kinds {', '.join(OWN_PARSERS)}. Leave them out here")
        return self

    @property
    def resolved(self) -> Settings:
        return settings_for(self.kind, self.preset, self.settings)


class Parameters(Section):
    corpora: dict[str, Corpus]
    seed: Annotated[int, Field(ge=0)] = 0
    device: str = "auto"
    workers: Annotated[int, Field(ge=0)] = 0
    scheduler: str = ""
    pdf_figures: bool = True
    journal_figures: bool = False
    # Notebook 01
    max_unpacked_mb: Positive = MAX_UNPACKED_MB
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
    method: Annotated[str, one_of("method", METHODS)] = "clustered"
    cluster: Annotated[str, Field(min_length=1)] = Field("auto", validate_default=True)
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    vote_thresholds: dict[str, Positive] = {}
    adjust_for: Columns = []
    compare: Annotated[str, AfterValidator(_column_name)] = ""
    # Notebook 07
    shuffles: Annotated[int, Field(ge=20)] = 200
    noise_rate: Annotated[float, Field(gt=0, le=1)] = 0.05
    split_by: Columns = []
    # Notebook 09
    constructions: Annotated[Names, AfterValidator(lambda names: list(filter(None, names)))] = []
    construction_sentences: Positive | Literal["all"] = 20_000
    review_size: Positive = 400
    review_periods: Numbers | Literal["auto"] = "auto"
    # Notebooks 11 to 14
    historical: Historical | None = None
    # syntaxlab run
    notebooks: Annotated[Names, Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _defaults(cls, given: Any) -> Any:
        """A study that trains or searches needs no corpus, and the notebooks follow from what the study has."""
        if not isinstance(given, dict):
            return given
        alone = given.get("train") or given.get("historical")
        if given.get("corpora") == {} and not alone:
            raise ValueError("corpora is empty. Give it a value, as in params/quickstart.yml.")
        corpora = given["corpora"].values() if isinstance(given.get("corpora"), dict) else ()
        has = {key for corpus in corpora if isinstance(corpus, dict) for key in corpus if corpus[key]}
        has |= {key for key in ("train", "constructions") if given.get(key)}
        if isinstance(own := given.get("historical"), dict):
            has |= {"historical", *(key for key in ("models", "parser") if own.get(key))}
            has |= {"scored"} if own.get("treebank") and any(map(own.get, ("models", "parser", "imported"))) else set()
        notebooks = [name for name, needs in _NOTEBOOKS.items() if has & needs] or list(_NOTEBOOKS)
        return {"notebooks": notebooks} | ({"corpora": {}} if alone else {}) | given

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
            raise ValueError(f'there is no device "{device}". Choose auto, cpu, cuda, or a GPU such as cuda:1.')
        return device.lower()

    _model_names = field_validator("train")(sections.checked_model_names)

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

    @field_validator("periods", "review_periods")
    @classmethod
    def _rising(cls, periods: list[int] | str) -> list[int] | str:
        if isinstance(periods, list) and (periods != sorted(set(periods)) or periods[0] < 100):
            raise ValueError("list the first year of each period in rising order, such as [1860, 1880, 1900].")
        return periods

    @model_validator(mode="after")
    def _consistent(self) -> "Parameters":
        if self.workers and self.scheduler:
            raise ValueError('"workers" starts a cluster here, and scheduler names another. Keep one of them.')
        if self.constructions and not any(corpus.source for corpus in self.corpora.values()):
            raise ValueError('"constructions" are counted in the study\'s corpora. Add one that has a source.')
        if shared := set(self.train) & set(self.historical.models if self.historical else ()):
            raise ValueError(f'"train" and historical.models both have a model {min(shared)}. Rename one.')
        try:
            LengthBins(self.length_bins, self.bin_width)
        except UserError as error:
            raise ValueError(f"length_bins and bin_width: {error}") from None
        return self
