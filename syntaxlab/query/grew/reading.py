"""From CoNLL-U files to trees with their metadata."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from syntaxlab.dependency.comments import DATE_KEYS, comment_key
from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.trees import Tree
from syntaxlab.files import File, name_parts
from syntaxlab.metadata import Overrides, text_key, year_of
from syntaxlab.repeats import RepeatedTrees, name_key
from syntaxlab.sources import on_disk, opened
from syntaxlab.tables import first_of, free_names

#: A tree, and what is known of it, under the names of columns.
Described = tuple[Tree, dict[str, str]]

ENDINGS = (".conllu", ".conll")
_COMPARED = 500  # trees at a time
_STRUCTURE = ("sent_id", "text", "newdoc", "newdoc_id", "newpar", "newpar_id", "newpar_block")


def read_described(sources: Sequence[str], overrides: Overrides, *, keep_copies: bool = False) -> Iterator[Described]:
    """A tree that several files have comes once, with a warning."""
    repeats = RepeatedTrees()
    for file in opened(on_disk(sources, ENDINGS), ENDINGS, sources=sources):
        pairs = described(read_conllu(file, id_prefix=f"{name_parts(file)[0]}:"), overrides, file)
        while block := list(islice(pairs, _COMPARED)):
            contents = [hash((*tree.forms, *tree.heads, *tree.relations, about.get("year"))) for tree, about in block]
            names = [name_key(tree.comments.get("sent_id", "")) for tree, _ in block]
            copies = [False] * len(block) if keep_copies else repeats.copies(str(file), contents, names)
            yield from (pair for pair, is_copy in zip(block, copies, strict=True) if not is_copy)
    repeats.warn()


def described(trees: Iterable[Tree], overrides: Overrides, file: File | None = None) -> Iterator[Described]:
    """Each tree with its comments. A date, and a comment such as `meta::genre`, hold to the end of the document.

    A row of `overrides` for the document or the file goes before the comments.
    """
    stem = name_parts(file)[0] if file else ""
    of_file = (overrides.get(text_key(file.name)) or overrides.get(stem.lower(), {})) if file else {}
    source = {"file": str(file)} if file else {}
    document, shared, listed = stem, dict[str, str](), of_file
    for tree in trees:
        own = {comment_key(key): value for key, value in tree.comments.items() if _is_metadata(key, value)}
        named = own.get("newdoc_id") or own.get("document") or document
        if named != document or "newdoc" in own:
            document, shared, listed = named, {}, of_file | overrides.get(text_key(named), {})
        if date := own.get(first_of(DATE_KEYS, own)):
            shared = shared | dated(date)
        lasting = (key for key in tree.comments if "::" in key or key.startswith("newdoc "))
        shared = shared | {name: own[name] for name in map(comment_key, lasting) if name in own}
        about = {"document": document} | shared | own | listed
        if "file" in about:
            about[free_names(list(about), ["file"])["file"]] = about["file"]
            del about["file"]
        yield tree, source | {name: value for name, value in about.items() if name not in _STRUCTURE}


def dated(date: str) -> dict[str, str]:
    """The date as it is written, and its year."""
    return {"date": date, "year": str(year_of(date) or "")}


def _is_metadata(key: str, value: str) -> bool:
    """`# global.columns` and its like describe the file's format."""
    return key == "newdoc" or (bool(value) and not key.startswith("global."))
