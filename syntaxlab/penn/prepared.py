"""A whole treebank, normalised, with what is known of each sentence."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.metadata import Overrides, describe, text_key
from syntaxlab.penn.normalising import normalise
from syntaxlab.penn.reading import Sources, listed, psd_files, read_forests
from syntaxlab.penn.splitting import source_of


@dataclass(frozen=True, kw_only=True)
class Prepared:
    """`table` has a row for each of the `sentences`: its metadata, `file`, `source` text and number of `words`.

    `left_out` has the `place` and the `reason` of every other tree.
    """

    sentences: list[Bracketing]
    table: pd.DataFrame
    left_out: pd.DataFrame

    def texts(self) -> pd.DataFrame:
        """For each source text, its middle `year` and its size."""
        groups = self.table.astype({"year": float}).groupby("source")
        return groups.agg(
            year=("year", "median"),
            first_year=("year", "min"),
            last_year=("year", "max"),
            sentences=("words", "size"),
            words=("words", "sum"),
        )


def prepare(sources: Sources, *, keep: Collection[str], overrides: Overrides) -> Prepared:
    sentences, tables, left_out = [], [], []
    for file in psd_files(sources):
        for forest in read_forests(file):
            found = [normalise(tree, keep=keep, lemmas=forest.has_lemmas) for tree in forest]
            left_out += [(sentence.place, reason) for sentence, reason in found if reason]
            table = describe([forest], overrides).loc[[not reason for _, reason in found]]
            kept = [replace(found[index][0], sent_id=name) for index, name in table.sent_id.items()]
            tables.append(table.assign(file=text_key(str(file)), words=list(map(len, kept))))
            sentences += kept
    if not sentences:
        raise UserError(f"{', '.join(listed(sources))}: no tree has words. Name the files of a parsed corpus.")
    table = pd.concat(tables, ignore_index=True)
    table = table.fillna(dict.fromkeys(table.columns.drop("year"), ""))
    # A file is a text; but a treebank that was joined into few files still names its texts in the IDs.
    names = table.file if table.file.nunique() * 2 > table.text.nunique() else table.text.str.lower()
    table["source"] = names.map(source_of)
    return Prepared(sentences=sentences, table=table, left_out=pd.DataFrame(left_out, columns=["place", "reason"]))
