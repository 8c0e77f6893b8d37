"""Which of the parsers' tokens count, and which they dispute."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from syntaxlab.names import GIVEN
from syntaxlab.scans import Scan


class Votes:
    """Flags for the rows of the table of hits.

    A hit is `counted` if it is the corpus's own, or the first of a majority. It is `disputed` unless all parsers have
    it. `first` and `first_disputed` mark one hit of each word.
    """

    def __init__(self, hits: Scan, parsers: Mapping[str, list[str]]) -> None:
        self.counted, self.disputed, self.first, self.first_disputed = np.zeros((4, len(hits)), bool)
        sizes, sole = ({name: read(own) for name, own in parsers.items()} for read in (len, sole_parser))
        for rows in whole_sentences(hits.select(["corpus", "parser", "sent_id", "token_id", "variant"])):
            words = rows.groupby(["corpus", "token_id"], sort=False).ngroup()
            votes, voters = (
                rows.groupby([words, "variant"]).parser.transform("size"),
                rows.corpus.map(sizes).astype(int),
            )
            only = rows.corpus.map(sole).astype(str)
            agreed = (rows.parser == only).where(only != "", 2 * votes > voters).astype(bool)
            self.counted[words[agreed].drop_duplicates().index] = True
            self.disputed[rows.index] = votes < voters
            self.first[words.drop_duplicates().index] = True
            self.first_disputed[words[votes < voters].drop_duplicates().index] = True


def sole_parser(parsers: list[str]) -> str:
    """The one whose tokens count without a vote, or ""."""
    return GIVEN if GIVEN in parsers else parsers[0] if len(parsers) == 1 else ""


def whole_sentences(hits: Scan) -> Iterator[pd.DataFrame]:
    """The hits in at least one part, each with all the parsers' hits of its tokens."""
    waiting = hits.blank
    for part in hits.parts():
        rows = pd.concat([waiting, part]) if len(waiting) else part
        last = np.logical_and.accumulate((rows.sent_id == rows.sent_id.iloc[-1]).to_numpy(bool)[::-1])[::-1]
        waiting = rows[last]
        if not last.all():
            yield rows[~last]
    yield waiting
