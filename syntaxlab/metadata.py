"""Tables that give each text of a corpus its date, its author and more."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from syntaxlab.errors import UserError
from syntaxlab.files import File
from syntaxlab.tables import MISSING, Needs, first_of, read_cells, sheets_of

#: For the `text_key` of each text, what a table says of it in the place of the text's own header.
Overrides = dict[str, dict[str, str]]
_NAMES = ("text", "file", "filename", "file_name", "document", "id", "tcp", "name")
_YEAR = re.compile(r"(?<!\d)0?((?:[6-9]|1\d|20)(?:\d\d|\dx|xx))(?!\d)(s\b)?")
# A century, its half and that half's quarter, as the Linguistic Atlas of Early Middle English writes them
_PERIOD = re.compile(r"(?<![^\W_])(?:c\.? ?(\d\d?)(?:([ab])([12])?)?|([ab])([12])?)(?![^\W_])")
_OPENS_NAME = re.compile(r"((?:0[6-9]|1\d|20)(?:\d\d|\dx|xx)s?)[a-z]?(?:$|[-_.])")
_IN_NAME = re.compile(r"[-_.]((?:1\d|20)(?:\d\d|\dx|xx))(?:$|[-_.])")


def year_of(date: str) -> int | None:
    """`1579` and `1579?` are 1579. A stretch of time counts as its middle: `1570S` and `157x` as 1575."""
    found = _YEAR.search(date.lower())
    if not found:
        return _middle_of_periods(date.lower())
    return int(found[1].replace("x", "5", 1).replace("x", "0")) + (5 if found[2] else 0)


def _middle_of_periods(date: str) -> int | None:
    """`c13` is 1200 to 1300, `c13b` its second half, `c13b2` its last quarter, and `c13a2-b1` 1225 to 1275."""
    years, century = [], 0
    for number, *letters in _PERIOD.findall(date):
        century, half, quarter = int(number or century), letters[0] or letters[2], letters[1] or letters[3]
        if 7 <= century <= 21:
            start = 100 * (century - 1) + (50 if half == "b" else 0) + (25 if quarter == "2" else 0)
            years += [start, start + (25 if quarter else 50 if half else 100)]
    return (min(years) + max(years)) // 2 if years else None


def year_in_name(name: str) -> int | None:
    """Most Penn corpora have it there: `1150.firstgrammar`, `1507w-bovo`, `armin-1608-e2`. EEBO's A01516 has none."""
    found = _OPENS_NAME.match(name.lower()) or _IN_NAME.search(name.lower())
    return year_of(found[1]) if found else None


def text_key(name: str) -> str:
    """A file's or a text's name, without folder, endings and case."""
    return re.sub(r"(\.(psd|mrg|ptb|cod|out|xml|headed|gz))+$", "", PurePath(name.replace("\\", "/")).name.lower())


def read_metadata(path: File, *, needs: Needs, cure: str) -> Iterator[tuple[str, str, dict[str, str]]]:
    """For each row: its place, the text that it names in the first of the needed columns, and its other cells."""
    for sheet in (sheets := sheets_of(path, needs)[0]):
        for table in read_cells(path, needs=needs, cure=cure, sheet=sheet):
            column, where = first_of(needs[0], table), f"sheet {sheet}, " if len(sheets) > 1 else ""
            for row, cells in zip(table.index, table.to_dict("records"), strict=True):
                yield f"{where}row {row}", cells.pop(column), cells


def read_overrides(path: str | Path | None) -> Overrides:
    """The cells that are filled in, with `year` as a number. Without a table, there are none."""
    cure = "A metadata table needs a column `text` that names the file or the text, and others such as year and author."
    rows: Overrides = {}
    for row, name, cells in read_metadata(Path(path), needs=[_NAMES], cure=cure) if path else ():
        if not name:
            continue
        cells |= {key: "" for key in ("year", "date") if cells.get(key, "").lower() in MISSING}
        if date := cells.get("year") or cells.get("date"):
            if (year := year_of(date)) is None:
                raise UserError(f'{path}, {row}: "{date}" holds no year. Write it like 1579, 1570s or c13b2.')
            cells["year"] = str(year)
        filled = {key: value for key, value in cells.items() if value}
        if rows.setdefault(text_key(name), filled) != filled:
            raise UserError(f'{path}, {row}: "{name}" is listed again, with other values. Keep one row.')
    return rows
