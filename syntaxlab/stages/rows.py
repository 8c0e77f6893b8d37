"""Between the rows of a study's tables and sentences as objects."""

from collections.abc import Iterator

import pandas as pd

from syntaxlab.text import Sentence
from syntaxlab.text.protocol import from_multiword_cell
from syntaxlab.treebanks.parsed import NO_HEAD, Parsed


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
