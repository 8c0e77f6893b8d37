"""Metadata as the comments of trees, so that a CoNLL-U file says all that the tables do."""

from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from syntaxlab.dependency.rows import PARSED, trees_of
from syntaxlab.dependency.trees import Tree, quick_tree
from syntaxlab.names import STANDARD_COLUMNS
from syntaxlab.tables import column_key

#: The comments that can date a sentence, as `comment_key` names them. The first that it has counts.
DATE_KEYS = ("date", "datecreated", "date_created", "year")


@lru_cache(maxsize=1000)
def comment_key(comment: str) -> str:
    """The column that a comment fills: `genre` for `meta::genre` and for `newdoc genre`."""
    return column_key(comment.removeprefix("meta::").removeprefix("newdoc ") if comment != "newdoc id" else comment)


def metadata_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns that came with the corpus, such as `speaker`, as text."""
    ours = [*STANDARD_COLUMNS, *(PARSED if "heads" in rows else ())]
    return rows.drop(columns=ours, errors="ignore").astype("string").fillna("")


def commented_trees(rows: pd.DataFrame, *, cluster: str) -> Iterator[Tree]:
    """The rows' trees with their metadata. `# cluster` names the comment that holds the study's unit."""
    about = rows.filter(["corpus", "parser"]).join(metadata_of(rows)).assign(cluster=cluster)
    keys = [key for key in about if "=" not in key]
    for tree, *cells in zip(trees_of(rows), *(about[key].tolist() for key in keys), strict=True):
        filled = {key: value for key, value in zip(keys, cells, strict=True) if value}
        yield quick_tree(tree, comments={**tree.comments, **filled})
