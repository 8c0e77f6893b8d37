"""spaCy makes a token of a second space or a tab. It is no word, and is taken out of its tree."""

import re
from collections.abc import Sequence

from syntaxlab.dependency.trees import Row

_ESCAPED = re.compile(r"(?:[_\s]|\\[nrts])*")


def may_have_blanks(forms: Sequence[str], tags: Sequence[str]) -> bool:
    """A quick test, since every sentence meets it."""
    return "SPACE" in tags or any(map(str.isspace, forms))


def words_among(rows: Sequence[Row]) -> list[int]:
    """The places, from 0, of the rows that are no blanks."""
    return [
        at
        for at, row in enumerate(rows)
        if not row[1].isspace() and not (row[3] == "SPACE" and _ESCAPED.fullmatch(row[1]))
    ]


def renumbered(rows: Sequence[Row], others: Sequence[Row], kept: Sequence[int]) -> tuple[list[Row], list[Row]]:
    """The `kept` words, and the multiword tokens and empty nodes. What hung on a blank hangs on the blank's head."""
    words = {str(old + 1): str(new) for new, old in enumerate(kept, 1)}
    blanks = {str(at): row[6] for at, row in enumerate(rows, 1) if str(at) not in words}
    numbers, last = {}, "0"
    for old in map(str, range(1, len(rows) + 1)):
        numbers[old] = last = words.get(old, last)

    def moved(row: Row) -> Row:
        head = row[6]
        for _ in blanks:
            head = blanks.get(head, head)
        name = re.sub(r"(?<![\d.])\d+", lambda found: numbers.get(found[0], found[0]), row[0])
        deps = re.sub(r"(?<![^|])\d+", lambda found: numbers.get(found[0], found[0]), row[8])
        return [name, *row[1:6], numbers.get(head, head), row[7], deps, row[9]]

    return [moved(rows[at]) for at in kept], list(map(moved, others))
