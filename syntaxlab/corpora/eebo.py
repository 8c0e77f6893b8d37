"""The books of EEBO-TCP, in TEI P5 or the older upper-case P4 (Kulick and Ryant, section 2.2 and appendix A.2)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from lxml import etree

from syntaxlab.corpora.markup import PARAGRAPH, Element, elements
from syntaxlab.corpora.passages import Context, Passage
from syntaxlab.errors import UnknownFormat
from syntaxlab.files import File, open_bytes
from syntaxlab.metadata import Overrides, read_overrides, text_key

GAP, OUTSIDE = "•", "outside paragraphs"

_LEFT_OUT = {"note": "notes", "speaker": "speakers", "l": "verse", "lg": "verse", "figdesc": "notes", "fw": OUTSIDE}
_BLOCKS = ("item", "label", "head", "cell", "row", "lb", "stage", "signed", "salute", "dateline", "bibl", "trailer")
_IN_WORDS = ("gap", "g", "expan", "abbr", "am", "ex", "seg", "choice")
_HYPHEN = "∣"
_LETTERS = {f"ab{letters}": letters for letters in ("que", "er", "qui", "quam", "us", "per", "rum")}
_ROMAN = {"m": 1000, "d": 500, "c": 100, "l": 50, "x": 10, "v": 5, "i": 1, "j": 1}
_YEAR = r"(?<!\d)(1[4-8]\d\d)(?!\d)"


@dataclass(frozen=True, kw_only=True)
class Book:
    """`year` is that of printing. `left_out` counts the words of notes, speakers, verse and all outside paragraphs."""

    name: str
    title: str
    author: str
    year: int | None
    paragraphs: list[str]
    left_out: Counter[str]
    more: dict[str, str]


def is_book(path: File, *, likely: bool) -> bool:
    """Whether a TEI file is a book and no sitting of ParlaMint. Unless that is `likely`, it must name the TCP."""
    with open_bytes(path) as file:
        start = file.read(300_000).replace(b"\0", b"")
    named = re.search(rb"EEBO|Text Creation Partnership", start)
    return bool(named or likely) and not re.search(rb"<(\w+:)?u[\s>]", start)


def read_book(path: File, overrides: Overrides) -> Book:
    header, paragraphs = etree.Element("none"), list[str]()
    left_out: Counter[str] = Counter()
    for element, _ in elements(path, {"teiHeader", "HEADER", "TEIHEADER", "text", "TEXT", "GROUP"}):
        for inner in element.iter():
            inner.tag = inner.tag.lower()
        if "header" not in element.tag:
            paragraphs += filter(None, map(_tidied, "".join(_text(element, False, left_out)).split(PARAGRAPH)))
        elif not len(header):
            header = element
    if not len(header) and not paragraphs:
        raise UnknownFormat(f"{path} is XML, but no book of EEBO-TCP: it has neither a header nor paragraphs.")
    numbers = (one for one in header.iter("idno") if "DLPS" in (one.get("type"), one.get("TYPE")))
    stem = path.name.partition(".")[0]
    name = re.sub(r"[^\w-]+", "_", _line(next(numbers, None)) or stem)
    own = dict(overrides.get(text_key(path.name)) or overrides.get(text_key(name)) or {})
    dates = [*header.findall(".//sourcedesc//publicationstmt/date"), *header.findall(".//editionstmt//date")]
    years = (year_of_imprint(_line(date) or date.get("when", "")) for date in dates)
    return Book(
        name=name,
        title=own.pop("title", "") or _line(header.find("filedesc/titlestmt/title")),
        author=own.pop("author", "") or _line(header.find("filedesc/titlestmt/author")),
        year=int(own.pop("year", 0)) or next(filter(None, years), None),
        paragraphs=paragraphs,
        left_out=+left_out,
        more={key: value for key, value in own.items() if key != "date"},
    )


def read_eebo(path: File, context: Context) -> Iterator[Passage]:
    table = Path(context.metadata)
    book = read_book(path, {} if context.metadata == "auto" else _overrides(table, table.exists() and table.stat()))
    date, about = str(book.year or ""), {"title": book.title, "author": book.author} | book.more
    yield Passage(document=book.name, date=date, text="\n\n".join(book.paragraphs), place=str(path), metadata=about)
    for reason, words in book.left_out.items():
        yield Passage(document=book.name, date=date, text="- " * words, place=str(path), left_out=reason)


@cache
def _overrides(path: Path, _version: object) -> Overrides:
    return read_overrides(path)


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


def _line(element: Element | None) -> str:
    return "" if element is None else _tidied("".join(element.itertext()))


def _tidied(text: str) -> str:
    text = re.sub(rf"\s*[{_HYPHEN}¦\xad]\s*", "", text.replace("ſ", "s"))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _text(element: Element, inside: bool, left_out: Counter[str]) -> Iterator[str]:
    """The text that lies `inside` paragraphs. The words of all else are counted."""
    children: list[Element | None] = [None, *element, None]
    for before, after in pairwise(children):
        text = (element.text if before is None else before.tail) or ""
        if not inside:
            left_out[OUTSIDE] += len(text.split())
        elif not _is_layout(text, element, before, after):
            yield text
        if after is None:
            break
        tag, glyph = after.tag, after.get("ref", "").removeprefix("char:")
        if tag in _LEFT_OUT:
            left_out[_LEFT_OUT[tag]] += len(_tidied("".join(_text(after, True, left_out))).split())
            yield "" if tag == "note" else " "
        elif tag == "p":
            yield from (PARAGRAPH, *_text(after, True, left_out), PARAGRAPH)
        elif tag == "gap":
            yield GAP if inside and "duplicate" not in (after.get("reason") or after.get("DESC") or "") else ""
        elif tag == "g" and not after.text:
            if inside:
                yield _HYPHEN if glyph.startswith("EOL") else _LETTERS.get(glyph, GAP)
        elif tag == "choice":
            yield from (part for first in after[:1] for part in _text(first, inside, left_out))
        elif tag != "am" or element.tag != "expan":  # the mark of an abbreviation that is written out beside it
            edge = " " if tag in _BLOCKS else ""
            yield from (edge, *_text(after, inside, left_out), edge)


def _is_layout(text: str, parent: Element, before: Element | None, after: Element | None) -> bool:
    """P5 was indented wherever two tags meet, also inside words. A space of the book comes before the line end."""
    if not re.fullmatch(r"\n[ \t]+", text):
        return False
    if before is None or after is None or parent.tag in _IN_WORDS:
        return True
    return any(one.tag in _IN_WORDS or one.get("rend") == "sup" for one in (before, after))
