"""Files that a catalogue dates: plain text, and CoNLL-U that is already parsed."""

import re
from collections.abc import Iterator

from syntaxlab.corpora.catalogue import Catalogue
from syntaxlab.corpora.passages import Context, Passage
from syntaxlab.dates import read_dates
from syntaxlab.dependency.comments import DATE_KEYS, comment_key
from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.trees import Tree
from syntaxlab.files import File, open_text

_PIECE = 1_000_000  # characters: more than any sitting has
_SENTENCE_END = re.compile(r"\w{4}[.!?]\s*$")
_STRUCTURE = ("text", "newdoc", "newdoc_id", "newpar", "newpar_id", "newpar_block", "document", "global.columns")


def read_text(path: File, catalogue: Catalogue) -> Iterator[Passage]:
    """One passage; a huge file in several, cut where a sentence ends."""
    document, date, metadata = catalogue.about(path)
    with open_text(path) as file:
        text = file.read(_PIECE)
        while True:
            while len(text) < 2 * _PIECE and not _SENTENCE_END.search(text[-20:]) and (more := file.readline(_PIECE)):
                text += more
            yield Passage(document=document, date=date, text=text, place=str(path), metadata=metadata)
            if not (text := file.read(_PIECE)):
                return


def read_parsed(path: File, catalogue: Catalogue, context: Context) -> Iterator[Passage]:
    """One passage a sentence. A `# date` or `# year` comment holds until the next, or the next `# newdoc`."""
    written: dict[str, str] = {}
    for tree in read_conllu(path):
        written.setdefault(_date_of(_comments(tree), context), tree.place.removeprefix(f"{path}, "))
    dates = read_dates(written, source=str(path), order=context.date_order, language=context.language)

    name, file_date, file_metadata = catalogue.about(path)
    document, date, shared = name, file_date, file_metadata
    for tree in read_conllu(path):
        comments = _comments(tree)
        named = comments.get("newdoc_id") or comments.get("document") or document
        if named != document or "newdoc" in comments:
            listed_date, listed = catalogue.listed(named)
            document, date, shared = named, listed_date or file_date, file_metadata | listed
        date = dates[_date_of(comments, context)] or date
        own = {key: value for key, value in comments.items() if key not in (*_STRUCTURE, "date")}
        shared = shared | {key: own[key] for raw in tree.comments if "::" in raw and (key := comment_key(raw)) in own}
        yield Passage(
            document=document if document != name or date == file_date else f"{name} {date}",
            date=date,
            text=comments.get("text") or " ".join(tree.forms),
            place=tree.place,
            metadata=shared | own,
            tree=tree,
        )


def _comments(tree: Tree) -> dict[str, str]:
    return {comment_key(key): value for key, value in tree.comments.items() if value or key == "newdoc"}


def _date_of(comments: dict[str, str], context: Context) -> str:
    keys = DATE_KEYS if context.columns["date"] == "auto" else (comment_key(context.columns["date"]),)
    return next((comments[key] for key in keys if key in comments), "")
