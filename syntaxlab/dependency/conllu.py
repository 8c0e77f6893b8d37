"""Reading CoNLL-U: https://universaldependencies.org/format.html"""

import re
import sys
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError
from syntaxlab.files import File, open_text

_NOT_A_WORD = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")  # multiword ranges and empty nodes
_NUMBER = re.compile(r"[0-9]{1,9}")
_SMALL_NUMBERS = {str(number): number for number in range(1000)}


@dataclass(slots=True)
class Block:
    """A sentence as it stands in the file: the ten fields and the line number of each word."""

    comments: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    multiword: list[tuple[int, int, str]] = field(default_factory=list)
    glued: list[int] = field(default_factory=list)  #: the last positions of multiword tokens that no space follows


def read_conllu(path: str | File, *, id_prefix: str = "", only: Container[str] | None = None) -> Iterator[Tree]:
    """Yield the trees of a CoNLL-U file, plain or gzipped.

    A sentence without `# sent_id` is named by `id_prefix` and its number in the file. A malformed line
    raises `UserError`; a cycle or a second root does not, and is for `measure` to report. With `only`, sentences
    that have none of these ids are passed over.
    """
    path = Path(path) if isinstance(path, str) else path
    for number, block in enumerate(read_blocks(path), 1):
        if only is None or block.comments.get("sent_id") in only:
            yield tree_of(block, f"{id_prefix}{number}", path)


def read_blocks(path: File) -> Iterator[Block]:
    block, count = Block(), 0
    rows, lines = block.rows, block.lines
    with open_text(path) as file:
        for number, line in enumerate(chain(file, [""]), 1):
            fields = line.split("\t")
            if len(fields) == 10 and _SMALL_NUMBERS.get(fields[0]) == len(rows) + 1:
                rows.append(fields)
                lines.append(number)
                continue
            line = line.strip().lstrip("\ufeff")  # joined files carry their byte-order marks inside
            if not line:
                if rows:
                    count += 1
                    block.multiword = [token for token in block.multiword if token[1] <= len(rows)]
                    yield block
                    block = Block()
                    rows, lines = block.rows, block.lines
            elif line[0] == "#":
                key, _, value = line[1:].strip().partition("=" if "=" in line else " ")
                block.comments[key.strip()] = value.strip()
            else:
                _add_unusual_line(block, line, number, path)
    if not count:
        raise UserError(f"{path} holds no sentences. Check that it is the parser's CoNLL-U output.")


def _add_unusual_line(block: Block, line: str, number: int, path: File) -> None:
    """A multiword token, an empty node, or a word with stray spaces or tabs round it."""
    fields, expected, place = [part.strip() for part in line.split("\t")], len(block.rows) + 1, f"{path}, line {number}"
    if len(fields) != 10:
        raise UserError(
            f"{place}: a CoNLL-U line has 10 fields with tabs between them, and this one has {len(fields)}: "
            f'"{line[:60]}". Mend the line; write _ in empty fields.'
        )
    if _NOT_A_WORD.fullmatch(fields[0]):
        first, _, last = fields[0].partition("-")
        if first == str(expected) and int(last) > expected:
            block.multiword.append((expected, int(last), fields[1]))
            block.glued += [int(last)] * ("SpaceAfter=No" in fields[9])
        return
    if fields[0] != str(expected):
        raise UserError(
            f'{place}: the word\'s ID is "{fields[0]}" where {expected} was due. Number the words of each '
            "sentence from 1, and put an empty line between sentences."
        )
    block.rows.append(fields)
    block.lines.append(number)


def tree_of(block: Block, number: str, path: File) -> Tree:
    rows, lines, comments = block.rows, block.lines, block.comments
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
        multiword=block.multiword or (),
    )


def _head(written: str, length: int, place: str) -> int:
    if _NUMBER.fullmatch(written.strip()) and int(written) <= length:
        return int(written)
    cure = "Parse the file first." if written == "_" else "Mend the line."
    raise UserError(
        f'{place}: the head (field 7) is "{written}", but must be a number from 0 to {length}, '
        f"the sentence's last word. {cure}"
    )
