"""The keys of a parameter file. docs/parameters.md describes each."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from syntaxlab.cells import LengthBins
from syntaxlab.dates import DateOrder
from syntaxlab.errors import UserError, suggest
from syntaxlab.names import MAX_WORDS, METHODS, PAPER_BIN_WIDTH, PAPER_BINS


def _listed(value: Any) -> Any:
    """Allow one value, or values with commas between, where a list is due."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return [value] if isinstance(value, int) else value


def _wrapped(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Positive = Annotated[int, Field(gt=0)]
Numbers = Annotated[list[Positive], BeforeValidator(_listed), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Values = Annotated[list[str], BeforeValidator(_wrapped)]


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
    source: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_wrapped), Field(min_length=1)]
    language: str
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

    @field_validator("language")
    @classmethod
    def _language_code(cls, language: str) -> str:
        if not re.fullmatch(r"[a-z]{2,3}", language.lower()):
            raise ValueError(f'"{language}" is not a language code. Write en for English, de for German, and so on.')
        return language.lower()


class Parameters(Section):
    corpora: Annotated[dict[str, Corpus], Field(min_length=1)]
    seed: Annotated[int, Field(ge=0)] = 0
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
    # Notebook 05
    parsers: Names = []
    tree_distance_engine: Literal["numba", "zss"] = "numba"
    # Notebook 06
    method: str = "paper"
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    vote_thresholds: dict[str, Positive] = {}
    # syntaxlab run
    notebooks: Annotated[Names, Field(min_length=1)] = [
        "01_prepare_corpus",
        "02_validate_annotation",
        "05_parse_and_measure",
        "06_find_trends",
    ]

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
