"""What a pass over a corpus keeps of it: counts, and a few samples."""

import hashlib
import json
import math
import zlib
from collections import Counter, defaultdict

import pandas as pd

from syntaxlab.corpora.passages import Passage

READ = "read"
MOST_VALUES = 1000  # of a column, that are counted

_SAMPLES = 3


class Tally:
    """Add each passage with its fate. All but `fates` and `samples` is about the passages that are `READ`."""

    def __init__(self) -> None:
        self._passages: Counter[str] = Counter()
        self._words: Counter[str] = Counter()
        self._places: dict[str, str] = {}
        self._samples: dict[str, list[tuple[float, str, str]]] = defaultdict(list)
        self._documents: Counter[tuple[str, str, str]] = Counter()
        #: The first values of `text`, `date`, `document` and each column of the metadata.
        self.values: dict[str, dict[str, None]] = defaultdict(dict)
        self.relations: set[str] = set()
        self.digest, self.characters = hashlib.sha256(), 0

    def add(self, passage: Passage, fate: str, words: int) -> None:
        self._passages[fate] += 1
        self._words[fate] += words
        self._places.setdefault(fate, passage.place)
        if words:
            self._sample(passage, fate, words)
        if fate != READ:
            return
        self._documents[passage.date, passage.document, passage.dated_by] += words
        self.characters += len(passage.text)
        tree = (passage.tree.heads, passage.tree.relations) if passage.tree else ((), ())
        self.relations.update(tree[1])
        self.digest.update(json.dumps([passage.document, passage.date, passage.text, passage.metadata, tree]).encode())
        own = {
            "text": " ".join(passage.text[:200].split()[:8]) + " …",
            "date": passage.date,
            "document": passage.document,
        }
        for name, value in (passage.metadata | own).items():
            if value and len(self.values[name]) < MOST_VALUES:
                self.values[name][value] = None

    def fates(self) -> pd.DataFrame:
        order = sorted(self._places, key=READ.__ne__)
        rows = [(fate, self._passages[fate], self._words[fate], self._places[fate]) for fate in order]
        return pd.DataFrame(rows, columns=["fate", "passages", "words", "first"])

    def documents(self) -> pd.DataFrame:
        rows = [(*key, words) for key, words in self._documents.items()]
        return pd.DataFrame(rows, columns=["date", "document", "dated_by", "words"])

    def samples(self) -> pd.DataFrame:
        order = sorted(self._samples, key=READ.__ne__)
        rows = [(fate, document, text) for fate in order for _, document, text in self._samples[fate]]
        return pd.DataFrame(rows, columns=["fate", "document", "text"])

    def _sample(self, passage: Passage, fate: str, words: int) -> None:
        """A passage's chance is in proportion to its words, so that a lost speech shows among short notes."""
        lot = -math.log((zlib.crc32(passage.text[:200].encode(errors="replace")) + 1) / 2**32) / words
        kept = self._samples[fate]
        if (len(kept) < _SAMPLES or lot < kept[-1][0]) and all(lot != other for other, _, _ in kept):
            start, end = passage.text[:2000].split(), passage.text[-2000:].split()
            text = " ".join(start if words <= 30 else [*start[:18], "…", *end[-10:]])
            kept[:] = sorted([*kept, (lot, passage.document, text[:300])])[:_SAMPLES]
