"""The types and checks that the sections of a parameter file share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from syntaxlab.errors import suggest
from syntaxlab.models.settings import Settings
from syntaxlab.names import ALL_STARTERS, STARTER_TEXT


def listed(value: Any) -> Any:
    """Allow one value, or values with commas between, where a list is due."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return [value] if isinstance(value, int) else value


def wrapped(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _labelled(value: Any) -> Any:
    """Treebanks without labels are called by their names."""
    if isinstance(value, dict):
        return value
    labels = [re.sub(r"(\.conllu|\.psd)?(\.gz)?$", "", Path(str(source)).name) for source in wrapped(value)]
    if len(set(labels)) < len(labels):
        raise ValueError("two files have the same name. Label them, as in {News: a/test.conllu, Web: b/test.conllu}.")
    return dict(zip(labels, wrapped(value), strict=True))


def one_of(what: str, choices: Sequence[str]) -> BeforeValidator:
    def check(value: Any) -> Any:
        if value not in choices:
            raise ValueError(f'there is no {what} "{value}". {suggest(str(value), choices)}')
        return value

    return BeforeValidator(check)


Labelled = Annotated[dict[str, Annotated[str, Field(min_length=1)]], BeforeValidator(_labelled)]
Positive = Annotated[int, Field(gt=0)]
Numbers = Annotated[list[Positive], BeforeValidator(listed), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(listed)]
Values = Annotated[list[str], BeforeValidator(wrapped)]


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


def _checked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    if unknown := [key for key in settings if key not in Settings.model_fields]:
        raise ValueError(f'there is no setting "{unknown[0]}". {suggest(unknown[0], Settings.model_fields)}')
    return Settings(**settings).model_dump(include=set(settings))


def checked_model_names(models: dict[str, Any]) -> dict[str, Any]:
    taken = {*ALL_STARTERS, STARTER_TEXT, "auto", "rules", "given", "stanza", "corenlp"}
    for name in models:
        if not re.fullmatch(r"[^\W_][\w-]{0,59}", name) or name.lower() in taken:
            raise ValueError(
                f'"{name}" cannot name a model. Use up to 60 letters, digits, - and _, and no name that is taken, '
                'such as "stanza" or a starter\'s.'
            )
        taken.add(name.lower())
    return models


ModelSettings = Annotated[dict[str, Any], AfterValidator(_checked_settings)]
