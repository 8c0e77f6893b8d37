"""The name, date and metadata of files that do not state their own: plain text and CoNLL-U."""

import json
import re
from collections import Counter
from pathlib import PurePosixPath

import pandas as pd

from syntaxlab.corpora.passages import Context
from syntaxlab.corpora.tabular import column_names
from syntaxlab.dates import calendar_words, iso_date, iso_dates
from syntaxlab.errors import NoHeader, UserError
from syntaxlab.files import File, name_parts, read_text
from syntaxlab.metadata import read_metadata
from syntaxlab.tables import first_of

_FILE_COLUMNS = ("file", "filename", "file_name", "path", "bestand", "bestandsnaam", "datei", "dateiname")
_NAME_COLUMNS = ("document", "document_id", "doc_id", "doc", "id", "name")
_CURE = "A metadata table needs a column that names the file, and one for its date or year."
_YEAR = r"(?<!\d)(1\d{3}|20\d\d)(?!\d)"
_DAY = r"(?<!\d)(0?[1-9]|[12]\d|3[01])(?!\d)"
_CHAMBERS = {"rt": "Reichstag", "bt": "Bundestag"}


class Catalogue:
    """Add each file and each metadata table, `settle` the dates, and then ask about a file."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._files: list[str] = []
        self._stems: Counter[str] = Counter()
        self._rows: dict[str, tuple[str, dict[str, str]]] = {}
        self._named: dict[str, str] = {}
        self._common = 0

    def add_file(self, path: File) -> None:
        self._files.append(str(path))
        self._stems[name_parts(path)[0]] += 1

    def add_table(self, path: File, *, certain: bool) -> bool:
        """Take in a metadata table. Unless `certain`, a table with text or without the columns is none."""
        context = self._context
        named = column_names(context, "document") if context.columns["document"] != "auto" else ()
        needs = [named or (*_FILE_COLUMNS, *_NAME_COLUMNS), column_names(context, "date")]
        rows = []
        try:
            for row, name, cells in read_metadata(path, needs=needs, cure=_CURE):
                if not certain and first_of(column_names(context, "text"), cells):
                    return False
                rows.append((row, name, cells.pop(first_of(needs[1], cells)), cells))
        except NoHeader:
            if certain:
                raise
        written = pd.Series({row: date for row, _, date, _ in rows}, dtype=str)
        dates = iso_dates(written, source=str(path), order=context.date_order, language=context.language)
        for row, name, _, cells in rows:
            if name and self._rows.setdefault(_key(name), (dates[row], cells))[0] != dates[row]:
                raise UserError(f'{path}, row {row}: "{name}" is listed again, with another date. Keep one row.')
        return certain or bool(rows)

    def add_details(self, path: File) -> bool:
        """Take in DeuParl's details.json, which describes each file under its name."""
        try:
            for name, details in json.loads(read_text(path)).items():
                date = iso_date("{year:04}-{month:02}-{day:02}".format(**details), source=str(path), place=name)
                chamber, term = _CHAMBERS.get(details.get("era"), ""), str(details.get("period", ""))
                self._rows[_key(name)] = date, {"chamber": chamber, "term": term}
        except (KeyError, AttributeError, TypeError):
            return False
        except ValueError as error:
            raise UserError(f"{path} is damaged or cut short ({error}). Download it again, or delete it.") from None
        return True

    def settle(self) -> None:
        """Read the dates in all names together, since one name may show the order of day and month in the rest."""
        context = self._context
        written = {name: _date_in(name, context.language) for name in self._files if not self._row(name)[0]}
        if written:
            dates = iso_dates(pd.Series(written), source="The file names", order=context.date_order)
            self._named = dates.to_dict()
        folders = zip(*(_folder(name).parts for name in self._files), strict=False)
        self._common = next((i for i, parts in enumerate([*folders, ()]) if len(set(parts)) != 1), 0)

    def about(self, path: File) -> tuple[str, str, dict[str, str]]:
        """The document's name (the file's, with its folders if another file shares it), date and metadata."""
        stem = name_parts(path)[0]
        folders = _folder(str(path)).parts[self._common :] if self._stems[stem] > 1 else ()
        date, metadata = self._row(str(path))
        return "/".join([*folders, stem]), date or self._named.get(str(path), ""), metadata

    def listed(self, document: str) -> tuple[str, dict[str, str]]:
        """The date and metadata of a document inside a file."""
        return self._rows.get(_key(document), ("", {}))

    def _row(self, path: str) -> tuple[str, dict[str, str]]:
        parts = _key(path).split("/")
        tails = ("/".join(parts[i:]) for i in range(len(parts)))
        return next((self._rows[tail] for tail in tails if tail in self._rows), ("", {}))


def _folder(path: str) -> PurePosixPath:
    """Windows writes backslashes, but inside a zip archive slashes."""
    return PurePosixPath(path.replace("\\", "/")).parent


def _key(name: str) -> str:
    return re.sub(r"(\.(txt|text|conllu|conll))?(\.gz)?$", "", name.replace("\\", "/").lower()).removeprefix("./")


def _date_in(path: str, language: str) -> str:
    """The date in a file's name, or else the year that its folder is named after."""
    name, months = PurePosixPath(_key(path)).name, calendar_words(language)[0]
    month = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    month, gap = rf"(?<![^\W\d_])({month})(?![^\W\d_])", r"[-_., ]*"
    if found := re.search(r"(?<!\d)(1\d{3}|20\d\d)([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)", name):
        return f"{found[1]}-{found[3]}-{found[4]}"
    if found := re.search(rf"{_YEAR}([-_.])([1-9]|0[1-9]|1[0-2])\2{_DAY}", name):
        return f"{found[1]}-{found[3]}-{found[4]}"
    if found := re.search(rf"{_DAY}([-_.]){_DAY}\2{_YEAR}", name):
        return found[0].replace("_", "-")
    if found := re.search(rf"{_DAY}(?:st|nd|rd|th)?{gap}{month}{gap}{_YEAR}", name):
        return f"{found[3]}-{months[found[2]]}-{found[1]}"
    if found := re.search(rf"{month}{gap}(?:{_DAY}(?:st|nd|rd|th)?{gap})?{_YEAR}", name):
        return "-".join(filter(None, [found[3], str(months[found[1]]), found[2]]))
    if found := re.search(rf"{_YEAR}{gap}{month}(?:{gap}{_DAY})?", name):
        return "-".join(filter(None, [found[1], str(months[found[2]]), found[3]]))
    years = set(re.findall(_YEAR, name))
    if len(years) > 1:
        raise UserError(
            f"{path}: its name could mean the year {' or '.join(sorted(years))}. Rename the file, or put a "
            "metadata.csv with the columns file and date beside it."
        )
    folder = _folder(path).name
    return years.pop() if years else folder if re.fullmatch(_YEAR, folder) else ""
