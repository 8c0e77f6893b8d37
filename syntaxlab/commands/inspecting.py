"""`syntaxlab inspect`: what is understood of a corpus, as text for a terminal."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from syntaxlab.commands.searching import kinds_of_tree
from syntaxlab.errors import count_of
from syntaxlab.metadata import read_overrides
from syntaxlab.names import EMODE
from syntaxlab.penn.copies import without_copies
from syntaxlab.penn.metadata import describe
from syntaxlab.penn.reading import stream_forests
from syntaxlab.penn.surface import surface_of
from syntaxlab.stages.preview import UNSTATED, Preview
from syntaxlab.study.parameters import parameters_for
from syntaxlab.tables import as_text

_WIDTH, _WIDEST_CELL, _MOST_NOTES = 110, 60, 20


def inspect(sources: Sequence[str], *, language: str | None, settings: Sequence[str]) -> str:
    is_early = (language or "").lower() == EMODE
    params = parameters_for(sources, language="en" if is_early else language or UNSTATED, settings=settings)
    if is_early:
        params.corpora["corpus"] = params.corpora["corpus"].model_copy(update={"language": EMODE})
    if "sotu" not in sources and kinds_of_tree(sources) == {"bracketed"}:
        return _treebank(sources, params.corpora["corpus"].metadata)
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


def _treebank(sources: Sequence[str], metadata: str) -> str:
    """Copies are left out with a warning, as in a search. Trees without words, such as page marks, are not counted."""
    overrides, parts = read_overrides(None if metadata == "auto" else metadata), []
    for forest in without_copies(stream_forests(sources)):
        words = [len(sentence.split()) for sentence in surface_of(forest).of(forest.tops)]
        about = describe([forest], overrides).drop(columns="sent_id")
        sizes = pd.DataFrame({"words": words}).assign(trees=lambda own: own.words > 0).astype(int)
        rows = sizes.groupby([about[name].rename(f"of {name}") for name in about], dropna=False).sum()
        parts.append(rows[rows.trees > 0].reset_index())
    table = pd.concat(parts, ignore_index=True)
    decades = (table["of year"] // 10 * 10).astype("string").add("s").fillna("no date").rename("decade")
    sizes = table.groupby(decades).agg(texts=("of text", "nunique"), trees=("trees", "sum"), words=("words", "sum"))
    values = {name[3:]: as_text(table[name]).replace("", None).dropna().unique() for name in table.filter(like="of ")}
    columns = [(name, f"{len(own):,}", "; ".join(own[:3])) for name, own in values.items()]
    return "\n".join(
        [
            f"{count_of(len(values['text']), 'text')} with {count_of(table.trees.sum(), 'tree')} and "
            f"{count_of(table.words.sum(), 'word')}, counting punctuation.",
            "Format: bracketed trees. Years come from --metadata, else a tree's METADATA, else its text's name.",
            *["", "By decade", *_aligned(sizes.reset_index())],
            *["", "Metadata", *_aligned(pd.DataFrame(columns, columns=["column", "values", "for example"]))],
        ]
    )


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
