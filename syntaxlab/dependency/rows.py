"""Between the rows of a study's tables and sentences as objects."""

from collections.abc import Iterator

import pandas as pd

from syntaxlab.dependency.parsed import NO_HEAD, Parsed
from syntaxlab.dependency.sentences import Sentence, from_multiword_cell
from syntaxlab.dependency.trees import Tree


def sentences_of(rows: pd.DataFrame) -> list[Sentence]:
    cells = rows.get("multiword", [""] * len(rows))
    return [
        Sentence(text=text, words=list(words), tags=list(tags), multiword=from_multiword_cell(cell))
        for text, words, tags, cell in zip(rows.text, rows.words, rows.tags, cells, strict=True)
    ]


def as_treebank(rows: pd.DataFrame) -> Iterator[Parsed]:
    """The sample's rows, with their trees if they have `heads` and `relations`."""
    columns = rows.filter(["sent_id", "document", "date", "heads", "relations"])
    for row, sentence in zip(columns.itertuples(), sentences_of(rows), strict=True):
        yield Parsed(
            sent_id=row.sent_id,
            sentence=sentence,
            heads=list(getattr(row, "heads", [NO_HEAD] * len(sentence.words))),
            relations=list(getattr(row, "relations", ["_"] * len(sentence.words))),
            comments={"document": row.document, "date": row.date},
        )


def trees_of(parses: pd.DataFrame) -> Iterator[Tree]:
    for row in parses[["sent_id", "words", "tags", "heads", "relations"]].itertuples(index=False):
        yield Tree(
            sent_id=row.sent_id,
            forms=list(row.words),
            tags=list(row.tags),
            heads=list(map(int, row.heads)),
            relations=list(row.relations),
        )
