"""A first, quick pass over a corpus: it finds damaged files before the long work, and counts what is left out."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from syntaxlab.corpora import tabular
from syntaxlab.corpora.formats import Source
from syntaxlab.corpora.passages import Context, Passage
from syntaxlab.corpora.sittings import Sittings
from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.parsers.protocol import scheme_of
from syntaxlab.study.schema import Parameters
from syntaxlab.tables import column_key

_READ = "read"
_SUGGESTIONS = 50


class Survey:
    """Reads one corpus through, and keeps only counts. Iterating reads it again, giving the passages to use."""

    def __init__(
        self, params: Parameters, name: str, frame: pd.DataFrame | None = None, output: Path | None = None
    ) -> None:
        corpus = params.corpora[name]
        self._frame, self._label = frame, ", ".join(corpus.source)
        self._where = {column_key(key): [value.lower() for value in values] for key, values in corpus.where.items()}
        #: What the readers changed or passed over, in order and each once.
        self.notes: dict[str, None] = {}
        columns = {"text": corpus.text_column, "date": corpus.date_column, "document": corpus.document_column}
        self._context = Context(
            language=corpus.language,
            columns=columns,
            date_order=corpus.date_order,
            note=self.notes.setdefault,
            metadata=corpus.metadata,
            max_unpacked_mb=params.max_unpacked_mb,
            output=output,
        )
        if frame is None and corpus.source == ["dataframe"]:
            raise UserError(
                f'The corpus {name} has the source "dataframe". In notebook 01, pass it: '
                f'stages.read_sentences(study, tables={{"{name}": your_table}}).'
            )
        self._files = Source(corpus.source, self._context) if frame is None and corpus.source != ["sotu"] else None
        self.parsed = bool(self._files and self._files.parsed)
        self._count()
        #: For a table, the columns that were taken for the text, the date and the document.
        self.roles = self._context.roles

    def __iter__(self) -> Iterator[Passage]:
        return (passage for passage in self._passages() if self._fate(passage) == _READ)

    def _passages(self) -> Iterable[Passage]:
        if self._frame is not None:
            return tabular.read_frame(self._frame, self._context)
        return self._files or tabular.read_sotu(self._context)

    def _fate(self, passage: Passage) -> str:
        if passage.left_out:
            return passage.left_out
        if any(_value(passage, key) not in values for key, values in self._where.items()):
            return "not chosen by where"
        return "no text" if not passage.text.strip() else "no date" if not passage.date else _READ

    def _count(self) -> None:
        passages: Counter[str] = Counter()
        words: Counter[str] = Counter()
        places: dict[str, str] = {}
        relations: set[str] = set()
        columns, digest = {"document", "date"}, hashlib.sha256()
        seen: dict[str, set[str]] = {key: set() for key in self._where}
        sittings, self.characters = Sittings(), 0
        for passage in self._passages():
            fate = self._fate(passage)
            passages[fate] += 1
            words[fate] += len(passage.text.split())
            places.setdefault(fate, passage.place)
            columns |= passage.metadata.keys()
            for key, values in seen.items():
                if (value := _value(passage, key)) in self._where[key] or len(values) < _SUGGESTIONS:
                    values.add(value)
            if fate == _READ:
                sittings.add(passage)
                self.characters += len(passage.text)
                tree = (passage.tree.heads, passage.tree.relations) if passage.tree else ((), ())
                relations.update(tree[1])
                content = [passage.document, passage.date, passage.text, passage.metadata, tree]
                digest.update(json.dumps(content).encode())
        self._check_where(columns, seen)
        self.overlaps = sittings.overlaps()
        self.notes.update(dict.fromkeys(self.overlaps))
        rows = [(fate, passages[fate], words[fate], places[fate]) for fate in sorted(places, key=_READ.__ne__)]
        self.fates = pd.DataFrame(rows, columns=["fate", "passages", "words", "first"])
        self.sha256, self.scheme = digest.hexdigest(), scheme_of(relations)
        if not passages[_READ]:
            cure = "Check text_column, date_column and where."
            if passages["no date"]:
                cure = "Put a date in each file's name, or give a metadata.csv with the columns file and date. " + cure
            raise UserError("\n".join([*self.notes, *self.report(), f"{self._label}: no text can be used. {cure}"]))

    def _check_where(self, columns: set[str], seen: dict[str, set[str]]) -> None:
        for key, values in self._where.items():
            if key not in columns:
                raise UserError(f'{self._label} has no column "{key}" for `where`. {suggest(key, sorted(columns))}')
            if unseen := [value for value in values if value not in seen[key]]:
                cure = suggest(unseen[0], sorted(seen[key] - {""}))
                raise UserError(f'{self._label} has no {key} "{unseen[0]}". {cure}')

    def report(self) -> list[str]:
        """A line for each reason for which text is left out."""
        return [
            f"Left out, {row.fate}: {count_of(row.passages, 'passage')} with {count_of(row.words, 'word')}; "
            f"the first is {row.first}."
            for row in self.fates.itertuples()
            if row.fate != _READ
        ]


def _value(passage: Passage, key: str) -> str:
    return {"document": passage.document, "date": passage.date}.get(key, passage.metadata.get(key, "")).lower()
