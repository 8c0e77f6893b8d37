"""From CoNLL-U files to trees with their metadata."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError
from syntaxlab.files import File, name_parts
from syntaxlab.metadata import Overrides, text_key, year_of
from syntaxlab.names import MAX_UNPACKED_MB
from syntaxlab.sources import on_disk, walk
from syntaxlab.tables import column_key, first_of

#: A tree, and what is known of it, under the names of columns.
Described = tuple[Tree, dict[str, str]]

ENDINGS = (".conllu", ".conll")
_DATES = ("date", "datecreated", "date_created", "year")
_STRUCTURE = ("sent_id", "text", "newdoc", "newdoc_id", "newpar", "newpar_id", "newpar_block")


def conllu_files(sources: Sequence[str]) -> Iterator[File]:
    """Each file that is named outright; of folders and archives, the CoNLL-U files."""
    paths, found = on_disk(sources, ENDINGS), False
    named = set(map(str, paths))
    for file in walk(paths, max_unpacked_mb=MAX_UNPACKED_MB, output=None):
        if str(file) in named or name_parts(file)[1] in ENDINGS:
            found = True
            yield file
    if not found:
        raise UserError(f"{', '.join(sources)}: there is no .conllu file here. Name the files or their folder.")


def read_described(sources: Sequence[str], overrides: Overrides) -> Iterator[Described]:
    for file in conllu_files(sources):
        yield from described(read_conllu(file, id_prefix=f"{name_parts(file)[0]}:"), overrides, file)


def described(trees: Iterable[Tree], overrides: Overrides, file: File | None = None) -> Iterator[Described]:
    """Each tree with its comments. A date, and a comment such as `meta::genre`, hold to the end of the document.

    A row of `overrides` for the document or the file goes before the comments.
    """
    stem = name_parts(file)[0] if file else ""
    of_file = (overrides.get(text_key(file.name)) or overrides.get(stem.lower(), {})) if file else {}
    source = {"file": str(file)} if file else {}
    document, shared, listed = stem, dict[str, str](), of_file
    for tree in trees:
        own = {_column(key): value for key, value in tree.comments.items() if _is_metadata(key, value)}
        named = own.get("newdoc_id") or own.get("document") or document
        if named != document or "newdoc" in own:
            document, shared, listed = named, {}, of_file | overrides.get(text_key(named), {})
        if date := own.get(first_of(_DATES, own)):
            shared = shared | dated(date)
        lasting = (key for key in tree.comments if "::" in key or key.startswith("newdoc "))
        shared = shared | {name: own[name] for name in map(_column, lasting) if name in own}
        about = {"document": document} | shared | own | listed
        if "file" in about:
            about["source_file"] = about.pop("file")
        yield tree, source | {name: value for name, value in about.items() if name not in _STRUCTURE}


def dated(date: str) -> dict[str, str]:
    """The date as it is written, and its year."""
    return {"date": date, "year": str(year_of(date) or "")}


def _is_metadata(key: str, value: str) -> bool:
    """`# global.columns` and its like describe the file's format."""
    return key == "newdoc" or (bool(value) and not key.startswith("global."))


@lru_cache(maxsize=1000)
def _column(comment: str) -> str:
    return column_key(comment.removeprefix("meta::").removeprefix("newdoc ") if comment != "newdoc id" else comment)
