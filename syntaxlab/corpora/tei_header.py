"""The date, author, title and genre in a TEI header, whose tags are in lower case."""

import re

from syntaxlab.corpora.markup import Element
from syntaxlab.corpora.tei_text import tidied
from syntaxlab.dates import iso_date
from syntaxlab.errors import UserError
from syntaxlab.metadata import year_of

_ROMAN = {"m": 1000, "d": 500, "c": 100, "l": 50, "x": 10, "v": 5, "i": 1, "j": 1}
_YEAR = r"(?<!\d)(1[4-8]\d\d)(?!\d)"
_WIDEST = 25  # years between notBefore and notAfter; more is an author's life
# Dates of people and of the digital edition are not the text's.
_OF_THE_TEXT = (
    "(.//sourcedesc | .//creation | .//correspaction[not(@type='received')])//*[self::date or self::origdate]"
    "[not(ancestor::author or ancestor::editor or ancestor::persname or ancestor::person or ancestor::title"
    " or ancestor::note or ancestor::respstmt or ancestor::seriesstmt or ancestor::provenance"
    " or ancestor::acquisition or ancestor::bibl[@type='digitalSource'] or @type='importDTA' or @type='access')]"
)
_GENRES = (
    ".//textclass//classcode[contains(@scheme, 'main')]",
    ".//textclass//term[starts-with(@type, 'genre') or contains(../@scheme, 'genre')]",
    ".//textclass//classcode",
    ".//textclass//catref/@target",
    ".//textclass//term",
)
_AUTHORS = ("filedesc/titlestmt/author", ".//correspaction[@type='sent']/persname", ".//sourcedesc//author")


def line(element: Element | None) -> str:
    return "" if element is None else tidied("".join(element.itertext()))


def is_of_tcp(header: Element) -> bool:
    named = re.search(r"EEBO|Text Creation Partnership", "".join(header.itertext()))
    return bool(named or header.tag == "header" or tcp_number(header))


def tcp_number(header: Element) -> str:
    numbers = (one for one in header.iter("idno") if "DLPS" in (one.get("type"), one.get("TYPE")))
    return re.sub(r"[^\w-]+", "_", line(next(numbers, None)))


def is_of_sitting(header: Element) -> bool:
    """GermaParl, and the corpora that were made after it."""
    return header.find(".//legislativeperiod") is not None or header.find(".//sessionno") is not None


def year_of_printing(header: Element) -> int | None:
    """Of a book of the TCP."""
    dates = [*header.findall(".//sourcedesc//publicationstmt/date"), *header.findall(".//editionstmt//date")]
    return next(filter(None, (year_of_imprint(line(date) or date.get("when", "")) for date in dates)), None)


def date_of(header: Element, language: str) -> str:
    """The earliest date of the text's making or of its printed source, and never that of the file."""
    if is_of_tcp(header) and (year := year_of_printing(header)):
        return str(year)
    dates = header.xpath("filedesc/publicationstmt/date" if is_of_sitting(header) else _OF_THE_TEXT)
    return min(filter(None, (read_date(date, language) for date in dates)), default="")


def read_date(date: Element, language: str) -> str:
    for written in filter(None, (date.get("when"), date.get("when-iso"), date.get("from"), line(date))):
        try:
            return iso_date(written, source="", place="", language=language)
        except UserError:
            if year := year_of_imprint(written) or year_of(written):
                return f"{year:04}"
    first, last = (year_of(date.get(name, "")) for name in ("notBefore", "notAfter"))
    return f"{(first + last) // 2:04}" if first and last and last - first <= _WIDEST else ""


def metadata_of(header: Element) -> dict[str, str]:
    if is_of_sitting(header):
        chamber = line(header.find("filedesc/publicationstmt/publisher")).removeprefix("Deutscher ")
        return {"chamber": chamber, "term": line(header.find(".//legislativeperiod"))}
    authors = (_name(author) for path in _AUTHORS for author in header.findall(path))
    about = {"title": line(header.find("filedesc/titlestmt/title")), "author": next(filter(None, authors), "")}
    found = () if is_of_tcp(header) else (one for path in _GENRES for one in header.xpath(path))
    genre = next(filter(None, (one.rpartition("#")[2] if isinstance(one, str) else line(one) for one in found)), "")
    return about | {"genre": genre} if genre else about


def _name(author: Element) -> str:
    surname, forenames = line(author.find(".//surname")), " ".join(map(line, author.findall(".//forename")))
    return ", ".join(filter(None, [surname, forenames])) if surname else line(author)


def year_of_imprint(date: str) -> int | None:
    """A cataloguer's correction goes before the title page: `1536 [i.e. 1636]` is 1636, and `[164-?]` is 1645."""
    for pattern in (rf"i\.\s*e\.\D*{_YEAR}", rf"\[[^\]]*?{_YEAR}", _YEAR):
        if found := re.search(pattern, date):
            return int(found[1])
    if found := re.search(r"(?<!\d)(1[4-8]\d)[-?u]", date):
        return int(found[1]) * 10 + 5
    found = re.search(r"\bm[. ]*[dc][dclxvij. ]*\b", date.lower())
    values = [_ROMAN[letter] for letter in found[0] if letter in _ROMAN] if found else []
    year = sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=False))
    return year if 1400 <= year < 1900 else None
