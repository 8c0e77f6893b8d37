"""Bringing treebanks that keep "US-Dollar" whole into line with those that split it, such as German GSD and PUD."""

import re
from typing import Any

from syntaxlab.dependency.trees import Tree

_HYPHENATED = re.compile(r"[^-]*\w[^-]*(-[^-]*\w[^-]*)*-?")


def split_hyphens(parsed: Tree) -> Tree:
    """Each earlier part becomes a `compound` of the last, which keeps the word's place. A hyphen hangs on its part."""
    sentence = parsed.sentence
    fixed = {position for first, last, _ in sentence.multiword for position in range(first, last + 1)}
    parts = [
        re.findall(r"[^-]+|-", word) if position not in fixed and _HYPHENATED.fullmatch(word) else [word]
        for position, word in enumerate(sentence.words, 1)
    ]
    places, count = [0], 0  # the new position of each old word's last part
    for pieces in parts:
        count += len(pieces)
        places.append(count - (len(pieces) > 1 and pieces[-1] == "-"))
    rows: list[tuple[str, str, str, int, str]] = []
    for i, pieces in enumerate(parts):
        for piece in pieces:
            if len(rows) + 1 == places[i + 1]:
                rows.append((piece, sentence.tags[i], parsed.features[i], places[parsed.heads[i]], parsed.relations[i]))
            elif piece == "-":
                rows.append((piece, "PUNCT", "_", len(rows), "punct"))
            else:
                rows.append((piece, "NUM" if piece.isdigit() else sentence.tags[i], "_", places[i + 1], "compound"))
    names = ("forms", "tags", "features", "heads", "relations")  # the parts' other columns are not known
    columns: dict[str, Any] = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    multiword = [(places[first], places[last], form) for first, last, form in sentence.multiword]
    return type(parsed)(sent_id=parsed.sent_id, text=sentence.text, multiword=multiword, place=parsed.place, **columns)
