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
    names = ("forms", "tags", "features", "heads", "relations")
    columns: dict[str, Any] = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    words = list(zip(parts, parsed.column("lemmas"), parsed.column("xpos"), strict=True))
    columns["lemmas"] = [cell for pieces, lemma, _ in words for cell in _lemmas(pieces, lemma)]
    columns["xpos"] = [
        "_" if piece == "-" and len(pieces) > 1 else xpos for pieces, _, xpos in words for piece in pieces
    ]
    multiword = [(places[first], places[last], form) for first, last, form in sentence.multiword]
    return type(parsed)(sent_id=parsed.sent_id, text=sentence.text, multiword=multiword, place=parsed.place, **columns)


def _lemmas(pieces: list[str], lemma: str) -> list[str]:
    """The parts of a lemma that has the word's hyphens. Any other lemma is that of the last part."""
    own = re.findall(r"[^-]+|-", lemma) if len(pieces) > 1 else [lemma]
    if len(own) == len(pieces):
        return own
    if lemma == "_" or len(own) > 1 or pieces[-1] == "-":
        return ["_"] * len(pieces)
    return [*pieces[:-1], lemma]
