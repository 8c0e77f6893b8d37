"""The mark on each tree that has no empty categories, and only some function tags: a parser's, or a normalised one."""

from collections.abc import Iterable, Mapping

import numpy as np

from syntaxlab.errors import UserError
from syntaxlab.penn.forest import Forest
from syntaxlab.penn.trees import Node
from syntaxlab.penn.words import as_leaf

MARK = "SYNTAXLAB"
#: The version of the mark, which is `(SYNTAXLAB 1:MAT,SUB)`: the version, and the function tags that the tree may have.
FORMAT = 1


def marked(function_tags: Iterable[str], about: Mapping[str, object] | None = None) -> Node:
    """A METADATA node with the mark, after a leaf for each value that is known `about` the sentence."""
    leaves = [Node(key.upper(), (as_leaf(str(value)),)) for key, value in (about or {}).items() if value]
    return Node("METADATA", (*leaves, Node(MARK, (f"{FORMAT}:{','.join(function_tags)}",))))


def kept_tags(forest: Forest) -> set[str] | None:
    """The function tags that all the marked trees may have; None if no tree is marked."""
    if MARK not in forest.cache:
        nodes = np.minimum(forest.labelled(MARK) + 1, len(forest.end) - 1)
        marks = [forest.symbols.texts[symbol].partition(":") for symbol in np.unique(forest.symbol[nodes])]
        if any(version != str(FORMAT) for version, _, _ in marks):
            raise UserError(f"{forest.file} has a {MARK} node that this syntaxlab does not know. Update syntaxlab.")
        forest.cache[MARK] = set.intersection(*(set(tags.split(",")) - {""} for _, _, tags in marks)) if marks else None
    return forest.cache[MARK]
