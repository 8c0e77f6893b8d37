"""A first look at someone's texts, and a study file for them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import yaml

from syntaxlab.cells import periods_from, periods_of
from syntaxlab.corpora.tally import MOST_VALUES
from syntaxlab.errors import UserError, count_of
from syntaxlab.files import atomic_text, read_text
from syntaxlab.names import AUTHORS, STARTER_LANGUAGES, STARTERS
from syntaxlab.stages.survey import Survey, previewed
from syntaxlab.study import Study
from syntaxlab.study.parameters import parameters_for
from syntaxlab.study.schema import Corpus, Parameters
from syntaxlab.trends.regression import FEWEST_AUTHORS

_SHOWN = 3  # of a column's values
#: The code of a language that is not known.
UNSTATED = "und"
_USUAL = {"en": ["be-passive", "progressive", "shall", "that-vs-which"], "de": ["werden-passive", "perfect", "welcher"]}


class Preview:
    """What syntaxlab understands of a file, a folder or a pattern. It needs no model.

    `columns` says what each column was taken for, with its first values. `periods` has the documents and words of
    each period, and `notes` what was left out or may keep a study from an answer. `options` are keys of a corpus,
    such as `text_column`.
    """

    def __init__(self, source: str | Path, *, language: str, options: Mapping[str, str] | None = None) -> None:
        if not str(source).strip():
            raise UserError("Name a file or a folder, such as letters.csv.")
        own = {key: value for key, value in (options or {}).items() if value.strip()}
        source = str(source).strip().strip("\"'")  # as a file manager copies a path
        params = parameters_for([source], language=language, settings=own | {"source": source})
        self._describe(params.corpora["corpus"], Survey(params, "corpus"), own)

    @classmethod
    def of(cls, study: Study) -> dict[str, "Preview"]:
        """By name, each corpus of a study, but for those that are DataFrames."""
        names = [name for name, corpus in study.params.corpora.items() if corpus.source not in ([], ["dataframe"])]
        return {name: cls._of(study.params, name, study.folder) for name in names}

    @classmethod
    def _of(cls, params: Parameters, name: str, output: Path | None) -> "Preview":
        preview = cls.__new__(cls)
        preview._describe(params.corpora[name], previewed(params, name, output), {})
        return preview

    def _describe(self, corpus: Corpus, survey: Survey, options: dict[str, str]) -> None:
        self._corpus, self._survey, self._options, values = corpus, survey, options, survey.tally.values
        formats = (f"{name} ({count_of(files, 'file')})" for name, files in survey.formats.items())
        self._kind = f"Format: {', '.join(formats)}. Language: {survey.languages.main() or 'not recognised'}."
        named = {role: name for name, role in survey.roles.items()}
        unit = next((name for name in AUTHORS if len(values.get(name, ())) > 1), "document")
        roles = {"text": "the text", "date": "the date", unit: "the author", "document": "the document"}
        rows = [
            (
                named.get(name, "(none)") if name in ("text", "date", "document") else name,
                roles.get(name, "metadata"),
                len(own),
                "; ".join(list(own)[:_SHOWN]),
            )
            for name, own in sorted(values.items(), key=lambda item: item[0] not in roles)
            if name not in survey.roles or name in ("text", "date", "document")
        ]
        self.columns = pd.DataFrame(rows, columns=["column", "taken for", "values", "for example"])
        self.columns["values"] = [f"{count:,}{'+' * (count == MOST_VALUES)}" for count in self.columns["values"]]
        table = survey.tally.documents()
        periods = table.groupby(periods_of(table.date, periods_from(table.date)).rename("period from"))
        self.periods = periods.agg(documents=("document", "nunique"), words=("words", "sum")).reset_index()
        self._about = f"{count_of(table.document.nunique(), 'document')} with {count_of(table.words.sum(), 'word')}"
        self._about += f", dated {table.date.min()} to {table.date.max()}"
        self._needs_parser = not survey.parsed and self._corpus.language not in STARTER_LANGUAGES
        self._parsed, self.notes = survey.parsed, [*survey.warnings, *survey.report(), *survey.notes]
        if survey.markup:
            examples = " ".join(survey.markup_examples)
            self.notes.append(
                f"Taken out of the text: {count_of(survey.markup, 'piece')} of markup, such as {examples}"
            )
        if len(values[unit]) < FEWEST_AUTHORS:
            self.notes.append(
                f"A trend needs texts by at least {FEWEST_AUTHORS} authors or documents, and there are "
                f"{len(values[unit])}. If a column tells the texts apart, name it as the document's."
            )
        if self._needs_parser and corpus.language != UNSTATED:
            self.notes.append("No parser for this language comes with syntaxlab. docs/parsers.md says how to add one.")

    def __repr__(self) -> str:
        return self._about

    def _tables(self) -> dict[str, pd.DataFrame]:
        """All that there is to show, under its heading."""
        documents, copies = self._survey.tally.documents(), self._survey.copies
        sizes = {"documents": ("document", "nunique"), "words": ("words", "sum")}
        examples = documents.assign(example=documents.document + ": " + documents.date)
        dates = examples.groupby("dated_by", sort=False).agg(documents=sizes["documents"], example=("example", "first"))
        tables = {
            "By decade": documents.groupby((documents.date.str[:3] + "0s").rename("decade")).agg(**sizes).reset_index(),
            "Where the dates come from": dates.rename_axis("dated by").reset_index(),
            "Columns and metadata": self.columns[self.columns.column != "(none)"],
            "Copies": copies.drop(columns=["file", "file_of_original"]).head(10),
            "Samples of what is read, before cleaning, and of what is left out": self._survey.tally.samples(),
        }
        return {title: table for title, table in tables.items() if len(table)}

    def write_study(self, path: str | Path) -> Path:
        """Write a study file for these texts. A file that is there, and says something else, is not overwritten."""
        path = Path(path).expanduser().absolute().with_suffix(".yml")
        name = re.sub(r"[^\w -]+", " ", path.stem).strip(" _-")[:60] or "Texts"
        sources = [_from(path.parent, source) for source in self._corpus.source]
        corpus: dict[str, object] = {
            "source": sources[0] if len(sources) == 1 else sources,
            "language": self._corpus.language,
        }
        parts: dict[str, dict[str, object]] = {
            "The texts. Paths are relative to this file, and docs/parameters.md describes every key.": {
                "corpora": {name: corpus | self._options}
            },
            "docs/parsers.md has stronger parsers.": {
                "parsers": [] if self._parsed or self._needs_parser else list(STARTERS)
            },
            "The sample: per_cell sentences from each period, of 5 to 7 words, of 10 to 12, and so on.": {
                "periods": "auto",
                "length_bins": [5, 10, 15, 20, 30],
                "per_cell": 100,
            },
            "From docs/construction-library.md, or files of your own.": {
                "constructions": _USUAL.get(self._corpus.language, []),
                "construction_sentences": 3000,
            },
            "Metadata columns to hold constant, and one whose groups are compared.": {"adjust_for": [], "compare": ""},
        }
        text = "\n".join(f"# {comment}\n{_dumped(values)}" for comment, values in parts.items())
        if path.exists() and read_text(path) != text:
            raise UserError(f"{path} is there already, and is not overwritten. Give the study another name.")
        with atomic_text(path) as file:
            file.write(text)
        return path


def _from(folder: Path, source: str) -> str:
    """Relative if it lies in the same project, so that the project can be moved."""
    return Path(os.path.relpath(source, folder)).as_posix() if Path(source).is_relative_to(folder.parent) else source


def _dumped(values: Mapping[str, object]) -> str:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=1000)
