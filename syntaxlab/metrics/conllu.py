"""Reading and writing CoNLL-U: https://universaldependencies.org/format.html"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from syntaxlab.errors import UserError
from syntaxlab.files import File, open_text
from syntaxlab.metrics.trees import Tree

_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")  # multiword ranges and empty nodes
_NUMBER = re.compile(r"[0-9]{1,9}")
_SMALL_NUMBERS = {str(number): number for number in range(1000)}


def read_conllu(path: str | File, *, id_prefix: str = "") -> Iterator[Tree]:
    """Yield the trees of a CoNLL-U file, plain or gzipped.

    A sentence without `# sent_id` is named by `id_prefix` and its number in the file. A malformed line
    raises `UserError`; a cycle or a second root does not, and is for `measure` to report.
    """
    path = Path(path) if isinstance(path, str) else path
    count = 0
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    lines: list[int] = []
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            fields = line.split("\t")
            if len(fields) == 10 and _SMALL_NUMBERS.get(fields[0]) == len(rows) + 1:
                rows.append(fields)
                lines.append(number)
                continue
            line = line.strip().lstrip("\ufeff")  # joined files carry their byte-order marks inside
            if not line:
                if rows:
                    count += 1
                    yield _tree(rows, lines, comments, f"{id_prefix}{count}", path)
                    comments, rows, lines = {}, [], []
            elif line[0] == "#":
                key, _, value = line[1:].strip().partition("=" if "=" in line else " ")
                comments[key.strip()] = value.strip()
            elif word := _unusual_line(line, len(rows) + 1, f"{path}, line {number}"):
                rows.append(word)
                lines.append(number)
    if rows:
        yield _tree(rows, lines, comments, f"{id_prefix}{count + 1}", path)
    elif not count:
        raise UserError(f"{path} holds no sentences. Check that it is the parser's CoNLL-U output.")


def _unusual_line(line: str, expected: int, place: str) -> list[str] | None:
    """The fields of a word with stray spaces or tabs round it; None for a line that is no word."""
    fields = [field.strip() for field in line.split("\t")]
    if len(fields) != 10:
        raise UserError(
            f"{place}: a CoNLL-U line has 10 fields with tabs between them, and this one has {len(fields)}: "
            f'"{line[:60]}". Mend the line; write _ in empty fields.'
        )
    if _NOT_A_WORD.fullmatch(fields[0]):
        return None
    if fields[0] != str(expected):
        raise UserError(
            f'{place}: the word\'s ID is "{fields[0]}" where {expected} was due. Number the words of each '
            "sentence from 1, and put an empty line between sentences."
        )
    return fields


def _tree(rows: list[list[str]], lines: list[int], comments: dict[str, str], number: str, path: File) -> Tree:
    _, forms, _, tags, _, _, written, relations, _, _ = zip(*rows, strict=True)
    heads = [_SMALL_NUMBERS.get(head, -1) for head in written]
    if min(heads) < 0 or max(heads) > len(heads):
        heads = [_head(head, len(rows), f"{path}, line {line}") for head, line in zip(written, lines, strict=True)]
    relations = tuple(map(sys.intern, map(str.strip, relations)))
    if "" in relations:
        raise UserError(f"{path}, line {lines[relations.index('')]}: the relation (field 8) is empty. Fill it in.")
    place = f"{path}, line {lines[0]}"
    return Tree(
        sent_id=comments.get("sent_id") or number,
        comments=comments,
        heads=heads,
        relations=relations,
        forms=forms,
        tags=tags,
        place=place,
    )


def _head(written: str, length: int, place: str) -> int:
    if _NUMBER.fullmatch(written.strip()) and int(written) <= length:
        return int(written)
    cure = "Parse the file first." if written == "_" else "Mend the line."
    raise UserError(
        f'{place}: the head (field 7) is "{written}", but must be a number from 0 to {length}, '
        f"the sentence's last word. {cure}"
    )


def format_conllu(tree: Tree, *, spaces: list[bool], comments: dict[str, str]) -> str:
    """One sentence as CoNLL-U; `spaces` says which words a space follows."""
    lines = [f"# {key} = {' '.join(value.split())}" for key, value in ({"sent_id": tree.sent_id} | comments).items()]
    for word, space in zip(tree, spaces, strict=True):
        misc = "_" if space or word.position == len(tree) else "SpaceAfter=No"
        lines.append(f"{word.position}\t{word.form}\t_\t{word.tag}\t_\t_\t{word.head}\t{word.relation}\t_\t{misc}")
    return "\n".join(lines) + "\n\n"
