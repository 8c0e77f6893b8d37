"""Files that a catalogue dates: plain text, and CoNLL-U that is already parsed."""

import re
from collections.abc import Iterator, Mapping

from syntaxlab.corpora.catalogue import Catalogue
from syntaxlab.corpora.parlamint import speeches_beside
from syntaxlab.corpora.passages import Context, Passage, named_people
from syntaxlab.corpora.wrappers import numbered_texts, unwrapped, wrapper_of
from syntaxlab.dates import read_dates
from syntaxlab.dependency.comments import DATE_KEYS, comment_key
from syntaxlab.dependency.reading import read_comments, read_conllu
from syntaxlab.files import File, open_text
from syntaxlab.repeats import name_key

_PIECE = 1_000_000  # characters: more than any sitting has
_SENTENCE_END = re.compile(r"\w{4}[.!?]\s*$")
_STRUCTURE = ("text", "newdoc", "newdoc_id", "newpar", "newpar_id", "newpar_block", "document", "global.columns")


def read_text(path: File, catalogue: Catalogue, context: Context) -> Iterator[Passage]:
    """One passage; a huge file in several, cut where a sentence ends."""
    with open_text(path) as file:
        text = file.read(_PIECE)
        if wrapper_of(text):
            found = unwrapped(text + file.read())
            about = catalogue.about(path, stated=found.date)
            about = about._replace(metadata=named_people(found.metadata) | about.metadata)
            yield from (about.passage(part, str(path), left_out=why, is_book=True) for part, why in found.parts)
            return
        about = of_file = catalogue.about(path)
        while True:
            while len(text) < 2 * _PIECE and not _SENTENCE_END.search(text[-20:]) and (more := file.readline(_PIECE)):
                text += more
            for number, part in (texts := numbered_texts(text)):
                if number:
                    about = catalogue.listed(number, of_file)
                    about = about if texts[1:] else about._replace(document=of_file.document)
                yield about.passage(part, str(path))
            if not (text := file.read(_PIECE)):
                return


def read_parsed(path: File, catalogue: Catalogue, context: Context) -> Iterator[Passage]:
    """One passage a sentence. A `# date` or `# year` comment holds until the next, or the next `# newdoc`."""
    written: dict[str, str] = {}
    is_dated = True  # at the start of each document
    for own, line in read_comments(path):
        date = _date_of(comments := _comments(own), context)
        is_dated &= bool(date) or (bool(written) and not {"newdoc", "newdoc_id", "document"} & comments.keys())
        written.setdefault(date, f"line {line}")
    dates = read_dates(written, source=str(path), order=context.date_order, language=context.language)

    speeches = speeches_beside(path)
    of_file = catalogue.about(path, by_name=not is_dated and not speeches)
    document, date, dated_by, shared = of_file
    for tree in read_conllu(path):
        comments = _comments(tree.comments)
        named = comments.get("newdoc_id") or comments.get("document") or document
        if named in speeches:  # ParlaMint calls each speech a document
            _, date, dated_by, shared = speeches[named]
        elif named != document or "newdoc" in comments:
            document, date, dated_by, shared = catalogue.listed(named, of_file)
        if stated := dates[_date_of(comments, context)]:
            date, dated_by = stated, "a comment"
        own = named_people({key: value for key, value in comments.items() if key not in (*_STRUCTURE, "date")})
        shared = shared | {key: own[key] for raw in tree.comments if "::" in raw and (key := comment_key(raw)) in own}
        is_named = document != of_file.document or date == of_file.date or bool(speeches)
        yield Passage(
            document=document if is_named else f"{document} {date}",
            date=date,
            text=comments.get("text") or " ".join(tree.forms),
            place=tree.place,
            metadata=shared | own,
            tree=tree,
            dated_by=dated_by,
            is_unique=name_key(comments.get("sent_id", "")) != 0,
        )


def _comments(written: Mapping[str, str]) -> dict[str, str]:
    return {comment_key(key): value for key, value in written.items() if value or key == "newdoc"}


def _date_of(comments: dict[str, str], context: Context) -> str:
    keys = DATE_KEYS if context.columns["date"] == "auto" else (comment_key(context.columns["date"]),)
    return next((comments[key] for key in keys if key in comments), "")
