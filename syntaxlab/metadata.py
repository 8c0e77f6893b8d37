"""Tables that give each text of a corpus its date, its author and more."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from syntaxlab.errors import UserError
from syntaxlab.files import File
from syntaxlab.tables import Needs, first_of, read_cells

#: For the `text_key` of each text, what a table says of it in the place of the text's own header.
Overrides = dict[str, dict[str, str]]
_NAMES = ("text", "file", "filename", "file_name", "document", "id", "tcp", "name")
_YEAR = r"(?<!\d)([6-9]\d\d|1\d{3}|20\d\d)(?!\d)"


def year_of(date: str) -> int | None:
    """`1579` and `1579?` are 1579; the decade `1570S` is its middle, 1575."""
    found = re.search(rf"{_YEAR}([sS]\b)?", date)
    return int(found[1]) + (5 if found[2] else 0) if found else None


def text_key(name: str) -> str:
    """A file's or a text's name, without folder, endings and case."""
    return re.sub(r"(\.(psd|mrg|ptb|cod|out|xml|headed|gz))+$", "", PurePath(name.replace("\\", "/")).name.lower())


def read_metadata(path: File, *, needs: Needs, cure: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    """For each row: its number, the text that it names in the first of the needed columns, and its other cells."""
    for table in read_cells(path, needs=needs, cure=cure):
        column = first_of(needs[0], table)
        for row, cells in zip(table.index, table.to_dict("records"), strict=True):
            yield row, cells.pop(column), cells


def read_overrides(path: str | Path | None) -> Overrides:
    """The cells that are filled in, with `year` as a number. Without a table, there are none."""
    cure = "A metadata table needs a column `text` that names the file or the text, and others such as year and author."
    rows: Overrides = {}
    for row, name, cells in read_metadata(Path(path), needs=[_NAMES], cure=cure) if path else ():
        if not name:
            continue
        if date := cells.get(first_of(("year", "date"), cells)):
            if (year := year_of(date)) is None:
                raise UserError(f'{path}, row {row}: "{date}" holds no year. Write it like 1579.')
            cells["year"] = str(year)
        filled = {key: value for key, value in cells.items() if value}
        if rows.setdefault(text_key(name), filled) != filled:
            raise UserError(f'{path}, row {row}: "{name}" is listed again, with other values. Keep one row.')
    return rows
