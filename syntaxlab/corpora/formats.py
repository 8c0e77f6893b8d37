"""Which format a file has, and reading a whole source file by file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from syntaxlab.corpora import bundestag, documents, eebo, hansard, parlamint, tabular
from syntaxlab.corpora.catalogue import Catalogue
from syntaxlab.corpora.markup import root_tag
from syntaxlab.corpora.passages import Context, Passage
from syntaxlab.errors import UnknownFormat, UserError
from syntaxlab.files import File, name_parts, open_bytes, open_text
from syntaxlab.names import EMODE, ORIGIN
from syntaxlab.sources import check_unpacked_size, expand, walk

_XML_READERS = {
    "hansard": hansard.read_archive,
    "publicwhip": hansard.read_twfy,
    "DOKUMENT": bundestag.read_flat,
    "dbtplenarprotokoll": bundestag.read_structured,
    "TEI": parlamint.read_parlamint,
    "ETS": eebo.read_eebo,
    "EEBO": eebo.read_eebo,
}
_FORMAT_NAMES = {"hansard": "Hansard archive", "publicwhip": "TheyWorkForYou", "ETS": "EEBO", "conllu": "CoNLL-U"}
_FORMAT_NAMES |= {"DOKUMENT": "Bundestag, flat", "dbtplenarprotokoll": "Bundestag, structured"}
_MOST_ORIGINS = 5  # more tables or folders than this are the parts of one source
_ENDINGS = dict.fromkeys((".csv", ".tsv", ".tab", ".xlsx", ".parquet", ".jsonl", ".ndjson"), "table")
_ENDINGS |= {".xml": "xml", ".tei": "xml", ".conllu": "conllu", ".conll": "conllu"}
_CONLLU = re.compile(r"\s*(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]*){9}\n")
_ABOUT = re.compile(r"(\d*readme|licen[cs]e|copying)\b", re.IGNORECASE)
_KNOWN = (
    "syntaxlab reads Hansard, Bundestag, ParlaMint and EEBO XML, .csv, .tsv, .xlsx, .parquet, .jsonl, .txt and .conllu."
)


class Source:
    """The files of a corpus. Opening it checks the archives and reads the metadata; iterating reads the text.

    In a folder or an archive, a file of an unknown format is reported and passed over. One that is named
    outright is an error, as is any file that is damaged.
    """

    def __init__(self, sources: Sequence[str], context: Context) -> None:
        self._paths, self._context = expand(sources), context
        self._named, self._catalogue = {str(Path(source)) for source in sources}, Catalogue(context)
        self._kinds: dict[str, str] = {}
        for path in self._files():
            check_unpacked_size(path, max_unpacked_mb=context.max_unpacked_mb)
            self._kinds[str(path)] = kind = "" if str(path) == context.metadata else self._detect(path)
            if kind in ("text", "conllu"):
                self._catalogue.add_file(path)
        if {"text", "conllu"} & set(self._kinds.values()):
            self._read_metadata(context.metadata)
        kinds = set(self._kinds.values()) - {"", "details"}
        if not kinds:
            found = ", ".join(Path(name).name for name in list(self._kinds)[:5]) or "no file at all"
            raise UserError(f"{', '.join(sources)}: there is nothing to read here (found: {found}). {_KNOWN}")
        if "conllu" in kinds and len(kinds) > 1:
            raise UserError(
                f"{', '.join(sources)} mixes parsed CoNLL-U with text that is not parsed. "
                "Choose one kind with a pattern such as folder/*.conllu."
            )
        #: Whether the sentences come with their trees.
        self.parsed = "conllu" in kinds
        self._origins = _origins({name: kind for name, kind in self._kinds.items() if kind in kinds}, self._paths)

    def __iter__(self) -> Iterator[Passage]:
        for path in self._files():
            try:
                for passage in self._read(path, self._kinds.get(str(path), "")):
                    if self._origins:
                        passage.metadata = {ORIGIN: self._origins[str(path)]} | passage.metadata
                    yield passage
            except UnknownFormat as error:
                self._pass_over(path, error)

    def _read(self, path: File, kind: str) -> Iterable[Passage]:
        if kind == "text":
            return documents.read_text(path, self._catalogue)
        if kind == "conllu":
            return documents.read_parsed(path, self._catalogue, self._context)
        if kind == "table":
            return tabular.read_file(path, self._context)
        return _XML_READERS[kind](path, self._context) if kind in _XML_READERS else ()

    def _files(self) -> Iterator[File]:
        return walk(self._paths, max_unpacked_mb=self._context.max_unpacked_mb, output=self._context.output)

    def _read_metadata(self, metadata: str) -> None:
        if metadata != "auto":
            self._catalogue.add_table(Path(metadata), certain=True)
        for path in self._files():
            kind = self._kinds[str(path)]
            if kind == "details" and not self._catalogue.add_details(path):
                self._pass_over(path, UnknownFormat(f"{path} is not DeuParl's list of sittings."))
            if kind == "table" and self._catalogue.add_table(path, certain=False):
                self._kinds[str(path)] = ""
        self._catalogue.settle()

    def _detect(self, path: File) -> str:
        try:
            return _format(path, self._context)
        except UnknownFormat as error:
            self._pass_over(path, error)
            return ""

    def _pass_over(self, path: File, error: UnknownFormat) -> None:
        if str(path) in self._named:
            raise UserError(f"{error} {_KNOWN}") from None
        self._context.note(f"Not read: {error}")


def _origins(kinds: dict[str, str], paths: Sequence[Path]) -> dict[str, str]:
    """Each file's source, if there are several: a table, or one format in one of the folders that were named."""
    folders = [path for path in paths if path.is_dir()]
    formats = {name: _FORMAT_NAMES.get(kind, kind) for name, kind in kinds.items()}
    if sum(kind == "table" for kind in kinds.values()) + len(folders) > _MOST_ORIGINS:
        return formats if len(set(formats.values())) > 1 else {}
    origins = {}
    for name, kind in kinds.items():
        within = [f"{folder.name}: " for folder in folders if len(folders) > 1 and Path(name).is_relative_to(folder)]
        origins[name] = "".join(within[:1]) + (Path(name).name if kind == "table" else formats[name])
    return origins if len(set(origins.values())) > 1 else {}


def _format(path: File, context: Context) -> str:
    stem, ending = name_parts(path)
    if (stem, ending) == ("details", ".json"):
        return "details"
    if _ABOUT.match(stem):
        raise UnknownFormat(f"{path} describes the corpus, to judge by its name.")
    kind = _ENDINGS.get(ending, "")
    if ending in ("", ".txt", ".text"):
        kind = _by_content(path, context, default="text" if ending else "")
    if kind == "xml" and (kind := root_tag(path)) not in _XML_READERS:
        raise UnknownFormat(f"{path} is XML of an unknown kind (<{kind}>).")
    if kind == "TEI" and eebo.is_book(path, likely=context.language == EMODE):
        return "EEBO"
    if not kind:
        raise UnknownFormat(f"{path} is in no known format.")
    return kind


def _by_content(path: File, context: Context, *, default: str) -> str:
    """The format of a file whose name says little. Excel, for one, saves tab-separated tables as .txt."""
    with open_bytes(path) as raw:
        start = raw.read(512)
    if not default and b"\0" in start:
        return ""
    with open_text(path) as file:
        top = file.read(8000)
    header = {cell.strip(' "').lower() for cell in re.split(r"[\t,;]", top.lstrip().partition("\n")[0])}
    if all(header & set(tabular.column_names(context, role)) for role in ("text", "date")):
        return "table"
    return "xml" if top.lstrip().startswith("<?xml") else "conllu" if _CONLLU.match(top) else default
