"""The words of a forest as running text, so that those of any node are one slice of it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from syntaxlab.penn.forest import Forest, Numbers
from syntaxlab.penn.words import EMPTY, plain_word, without_lemma

_UNSPOKEN = re.compile(r"(?:ID|METADATA|CODE|CODING|LB|COMMENT)(?:-.*)?")


@dataclass(frozen=True)
class Surface:
    """`nodes` are the spoken words: no traces, IDs or CODE. `offsets` are their places in `text`."""

    end: Numbers  # the forest's
    nodes: Numbers
    offsets: Numbers
    text: str

    def before(self, nodes: Numbers) -> Numbers:
        """How many words of the forest come before each node."""
        return np.searchsorted(self.nodes, nodes)

    def between(self, first: Numbers, last: Numbers) -> list[str]:
        """The words from each `first` node up to each `last`."""
        starts, stops = self.offsets[self.before(first)], self.offsets[self.before(last)]
        text = self.text
        return [text[i:j] for i, j in zip(starts.tolist(), np.maximum(stops - 1, starts).tolist(), strict=True)]

    def of(self, nodes: Numbers) -> list[str]:
        """The words under each node; nothing for -1."""
        return self.between(nodes, np.where(nodes < 0, nodes, self.end[nodes]))


def surface_of(forest: Forest) -> Surface:
    if "surface" not in forest.cache:
        texts, symbol = forest.symbols.texts, forest.symbol
        silent = forest.symbols.matching(_UNSPOKEN)[symbol]
        nodes = np.flatnonzero(forest.is_word & ~forest.inside(np.flatnonzero(silent & ~forest.is_word)))
        doubtful = forest.symbols.matching(EMPTY)[symbol[nodes]]
        number = forest.symbols.among("NUM")[symbol[forest.parent[nodes]]] & forest.symbols.among("0")[symbol[nodes]]
        nodes = nodes[~doubtful | number]
        places, own = pd.factorize(symbol[nodes])
        lemmas = forest.has_lemmas
        shown = [plain_word(without_lemma(texts[one]) if lemmas else texts[one]) for one in own.tolist()]
        lengths = np.fromiter(map(len, shown), np.int64, len(shown))[places] + 1
        text = " ".join(np.array(shown, object)[places].tolist())
        forest.cache["surface"] = Surface(forest.end, nodes, np.r_[0, np.cumsum(lengths)], text)
    return forest.cache["surface"]
