"""The date in a file's name or its folder's, and the numbers there that are no years."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from syntaxlab.dates import calendar_words
from syntaxlab.errors import UserError

NAME, FOLDER = "the file's name", "the folder's name"

_YEAR = r"(?<!\d)(1\d{3}|20\d\d)(?!\d)"
_DAY = r"(?<!\d)(0?[1-9]|[12]\d|3[01])(?!\d)"
# Project Gutenberg's pg1764 and 1764-0, a number after a word that announces one, and the text's number in COHA
_NUMBER = re.compile(
    r"(?<![a-z])pg[-_]?\d+|^\d+-[08h]$|(?:(?<![^\W\d_])(?:n[or]|num|number|id|ms|mss|p|page|scan|img|e-?book)\.?|#)"
    r"[-_ ]?\d{4}(?![-_.]?\d)|(?:(?<=^(?:fic|mag)_\d{4})|(?<=^news_\d{4})|(?<=^nf_\d{4}))_\d+$"
)
_CURE = "Rename the file, or put a metadata.csv with the columns file and date beside it."


def folder_of(path: str) -> PurePosixPath:
    """Windows writes backslashes, but inside a zip archive slashes."""
    return PurePosixPath(path.replace("\\", "/")).parent


def name_key(name: str) -> str:
    """A path as tables are compared with it: in lower case, and without its endings."""
    endings = r"(\.(txt|text|conllu|conll|vrt|vert|vertical|xml|tei))?(\.gz)?$"
    return re.sub(endings, "", name.replace("\\", "/").lower()).removeprefix("./")


def serial_numbers(paths: Iterable[str]) -> dict[str, str]:
    """The files whose number only looks like a year, with that number: letter_1204 beside letter_0999."""
    series: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for path in paths:
        if found := re.fullmatch(r"(\D*)(\d{3,5})(\D*)", PurePosixPath(name_key(path)).name):
            series[found[1], found[3]][path] = found[2]
    numbered = (own for own in series.values() if any(not _is_year(number) for number in own.values()))
    return {path: number for own in numbered for path, number in own.items() if _is_year(number)}


def date_in(path: str, language: str, *, number: str = "") -> tuple[str, str]:
    """The date as it is written, and whether the `NAME` or the `FOLDER` has it. The `number` is known to be none."""
    name, folder = PurePosixPath(name_key(path)).name, folder_of(path).name
    numbers = {number, *re.findall(r"\d+", " ".join(_NUMBER.findall(name)))} - {""}
    folder = folder if _is_year(folder) and folder not in numbers else ""
    name = re.sub(rf"(?<!\d){number}(?!\d)", " ", name, count=1) if number else name
    if date := _with_month(name := _NUMBER.sub(" ", name), language):
        return date, NAME
    years = set(filter(_is_year, re.findall(_YEAR, name)))
    if folder in years or not years:
        return folder, NAME if years else FOLDER
    if len(years) > 1:
        raise UserError(f"{path}: its name could mean the year {' or '.join(sorted(years))}. {_CURE}")
    year = years.pop()
    if folder and not _lies_in(int(year), int(folder)):
        raise UserError(
            f"{path}: its name says {year}, but its folder says {folder}. One may be a mere number. {_CURE}"
        )
    return year, NAME


def _is_year(number: str) -> bool:
    return len(number) == 4 and number.isdecimal() and 1000 <= int(number) <= datetime.date.today().year


def _lies_in(year: int, start: int) -> bool:
    """A folder may be named after the first year of a decade, a half century or a century."""
    return any(start % span == 0 and 0 <= year - start < span for span in (10, 50, 100))


def _with_month(name: str, language: str) -> str:
    months = calendar_words(language)[0]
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
    return ""
