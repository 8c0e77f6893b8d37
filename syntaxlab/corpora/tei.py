"""Any TEI document: the Deutsches Textarchiv, ELTeC, GermaParl, the books of the TCP, and their like."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lxml import etree

from syntaxlab.corpora import tei_header
from syntaxlab.corpora.catalogue import TABLE, About, Catalogue
from syntaxlab.corpora.markup import Element, elements
from syntaxlab.corpora.passages import Context, Passage, named_people
from syntaxlab.corpora.tei_text import Body
from syntaxlab.errors import UnknownFormat
from syntaxlab.files import File
from syntaxlab.metadata import Overrides, read_overrides, text_key
from syntaxlab.names import EMODE

_TAGS = {"teiHeader", "HEADER", "TEIHEADER", "text", "TEXT", "GROUP"}
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_OF_SPEECH = ("party", "parliamentary_group", "role", "position")


def documents(path: File) -> Iterator[tuple[Element, list[Element], str]]:
    """Each document's header and its <text> elements, with tags in lower case; and its name in a <teiCorpus>."""
    header, texts, name, count = etree.Element("none"), list[Element](), "", 0
    for element, ancestors in elements(path, _TAGS):
        for inner in element.iter():
            inner.tag = inner.tag.lower()
        if "header" not in element.tag:
            texts.append(element)
        elif ancestors[0].tag == "teiCorpus":
            if texts:
                yield header, texts, name
                count += 1
            header, texts, name = element, [], ancestors[-1].get(_ID) or f"{path.name.partition('.')[0]}/{count + 1}"
        elif not len(header):
            header = element
    if texts or not count:
        yield header, texts, name


def read_tei(path: File, catalogue: Catalogue, context: Context) -> Iterator[Passage]:
    """A passage for each speech, and for the text between speeches."""
    for header, texts, name in documents(path):
        if not texts:
            raise UnknownFormat(f"{path} is TEI without a <text>.")
        is_early = context.language == EMODE
        body = Body(is_tcp=tei_header.is_of_tcp(header), every_paragraph=is_early, verse="verse" in context.keep)
        for text in texts:
            body.add(text)
        about = _about(path, header, texts[0], name, catalogue, context)
        for speech, paragraphs in body.turns():
            own = about if speech is None else about._replace(metadata=about.metadata | _speaker(speech))
            yield own.passage("\n\n".join(paragraphs), str(path), is_book=True)
        for reason, aside in body.left_out().items():
            yield about.passage(aside, str(path), left_out=reason)


def _about(path: File, header: Element, text: Element, name: str, catalogue: Catalogue, context: Context) -> About:
    name = tei_header.tcp_number(header) or name
    printed = (tei_header.read_date(date, context.language) for date in text.iterfind("front//docdate"))
    stated = tei_header.date_of(header, context.language) or next(filter(None, printed), "")
    table = Path(context.metadata)
    rows = {} if context.metadata == "auto" else _overrides(table, table.exists() and table.stat())
    row = dict(rows.get(text_key(path.name)) or rows.get(text_key(name)) or {})
    about = catalogue.about(path, stated=stated, by_name="year" not in row)
    about = catalogue.listed(name, about) if name else about
    year, _ = row.pop("year", ""), row.pop("date", "")
    if year and about.dated_by != TABLE:
        about = about._replace(date=f"{int(year):04}", dated_by=TABLE)
    return about._replace(metadata=named_people(tei_header.metadata_of(header) | about.metadata | row))


@cache
def _overrides(path: Path, _version: object) -> Overrides:
    return read_overrides(path)


def _speaker(speech: Element) -> dict[str, str]:
    name = speech.get("name") or speech.get("who", "").lstrip("#") or tei_header.line(speech.find("speaker"))
    stated = {key: "" if value == "NA" else value for key in _OF_SPEECH if (value := speech.get(key))}
    return named_people({"speaker": name.strip(" .:,")} | stated)
