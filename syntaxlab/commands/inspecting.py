"""`syntaxlab inspect`: what is understood of a corpus, as text for a terminal."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from syntaxlab.names import EMODE
from syntaxlab.stages.preview import UNSTATED, Preview
from syntaxlab.study.parameters import parameters_for

_WIDTH, _WIDEST_CELL, _MOST_NOTES = 110, 60, 20


def inspect(sources: Sequence[str], *, language: str | None, settings: Sequence[str]) -> str:
    is_early = (language or "").lower() == EMODE
    params = parameters_for(sources, language="en" if is_early else language or UNSTATED, settings=settings)
    if is_early:
        params.corpora["corpus"] = params.corpora["corpus"].model_copy(update={"language": EMODE})
    preview = Preview._of(params, "corpus", None)
    lines = [f"{preview!r}.", preview._kind]
    for title, table in preview._tables().items():
        lines += ["", title, *(_samples(table) if "fate" in table else _aligned(table))]
    notes = preview.notes[:_MOST_NOTES]
    if len(preview.notes) > _MOST_NOTES:
        notes.append(f"There are {len(preview.notes) - _MOST_NOTES:,} more notes; `syntaxlab sentences` prints all.")
    if preview._survey.copies.empty and not any("copies" in warning for warning in preview._survey.warnings):
        notes.append("No copies were found.")
    return "\n".join([*lines, "", "Notes", *(_wrapped(note, "  - ") for note in notes)])


def _aligned(table: pd.DataFrame) -> list[str]:
    columns = []
    for name, values in table.items():
        values = values.map({True: "yes", False: "no"}) if values.dtype.kind == "b" else values
        is_number = values.dtype.kind == "i" or name == "values"
        cells = [f"{value:,}" if values.dtype.kind == "i" else " ".join(str(value).split()) for value in values]
        cells = [
            str(name).replace("_", " "),
            *(c if len(c) <= _WIDEST_CELL else f"{c[: _WIDEST_CELL - 1]}…" for c in cells),
        ]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in cells])
    return [f"  {'  '.join(row)}".rstrip() for row in zip(*columns, strict=True)]


def _samples(table: pd.DataFrame) -> list[str]:
    lines = []
    for fate, rows in table.groupby("fate", sort=False):
        lines.append("  Read" if fate == "read" else f"  Left out, {fate}")
        lines += [
            _wrapped(f"{row.document.strip() or 'no document'}: {row.text}", "    - ") for row in rows.itertuples()
        ]
    return lines


def _wrapped(text: str, bullet: str) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    options = {"initial_indent": bullet, "subsequent_indent": " " * len(bullet)}
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False, **options)  # type: ignore[arg-type]
