"""What `print_only` and `make_lexicon` make of a corpus."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np

from syntaxlab.penn.forest import Forest, Numbers
from syntaxlab.query.corpussearch.layout import Layout
from syntaxlab.query.corpussearch.model import Listing, Query
from syntaxlab.query.corpussearch.patterns import Pattern

_NO_WORDS = "ID|LB|CODE|COM|COMMENT|0|\\.|,|'|E_S|\"|RMV*|\\**"


def only(forest: Forest, query: Query, listing: Listing) -> tuple[Numbers, list[str]]:
    """The nodes that `print_only` names, and a line for each: its word, or its first child's label."""
    assert listing.labels
    nodes = Layout(forest, query).candidates(listing.labels)
    nodes = nodes[forest.end[nodes] > nodes + 1]
    lines = forest.text(nodes + 1)
    if not listing.add_ids:
        return nodes, lines
    tags = forest.labelled("ID")
    tags = tags[forest.end[tags] > tags + 1]
    names = dict(zip(forest.tree_of(tags).tolist(), forest.text(tags + 1), strict=True))
    trees = forest.tree_of(nodes).tolist()
    return nodes, [f"{line}@{names.get(tree, '')}" for line, tree in zip(lines, trees, strict=True)]


class Lexicon:
    """Each word with its spellings and its tags. Letter case makes no new word, nor does the $ of an emendation."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._no_words = listing, Pattern(_NO_WORDS)
        self._spellings: dict[str, dict[str, None]] = {}
        self._tags: dict[str, Counter[str]] = {}

    def add(self, forest: Forest) -> Numbers:
        """Returns the words that it has counted."""
        words, symbols = np.flatnonzero(forest.is_word), forest.symbols
        word, tag = forest.symbol[words], forest.symbol[forest.parent[words]]
        listed = self._no_words.matches(symbols)
        kept = ~listed[word] & ~listed[tag]
        for pattern, own in ((self._listing.labels, tag), (self._listing.words, word)):
            kept &= pattern.matches(symbols)[own] if pattern else True
        for (text, label), count in Counter(zip(word[kept].tolist(), tag[kept].tolist(), strict=True)).items():
            self._count(symbols.texts[text], symbols.texts[label], count)
        return words[kept]

    def lines(self) -> Iterator[str]:
        """Under a heading for each letter, lines such as `can Can 3: [2 MD] [1 N] `."""
        parts: dict[str, list[str]] = {head: [] for head in (*ascii_uppercase, "OTHER")}
        for word in sorted(self._tags):
            tags = "".join(f"[{count} {tag}] " for tag, count in self._tags[word].items())
            line = f"{' '.join(self._spellings[word])} {self._tags[word].total()}: {tags}"
            parts.get(word[:1].upper(), parts["OTHER"]).append(line)
        for head, lines in parts.items():
            yield from (f"/*  ~{head}~  */", *lines)

    def _count(self, spelling: str, tag: str, count: int) -> None:
        word = spelling.lower().removeprefix("$")
        if word in self._tags or count > 1:  # as in CorpusSearch, the first occurrence is listed in small letters
            self._spellings.setdefault(word, {spelling.lower(): None})[spelling] = None
        else:
            self._spellings[word] = {spelling.lower(): None}
        self._tags.setdefault(word, Counter())[tag] += count
