"""Counting a hit once, though its tree is in the corpus several times."""

from pathlib import PurePath

import pandas as pd

from syntaxlab.errors import count_of, some_of
from syntaxlab.logs import log

_FEWEST_RENAMED = 5  # hits that must agree for a file to be a copy, though its trees have other IDs


def hits_once(hits: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The hits of several files without those in copies of trees, and a warning, also logged, if there were any."""
    content = hits[["corpus", "context", "query", "node", "sentence", "year", "author"]]
    files = pd.util.hash_pandas_object(content, index=False).groupby(hits.path, sort=False).agg(["sum", "size"])
    renamed = files.index[files.duplicated() & (files["size"] >= _FEWEST_RENAMED)]
    copies = content.assign(sent_id=hits.sent_id).duplicated() | hits.path.isin(renamed)
    if not copies.any():
        return hits, []
    names = [PurePath(path).name for path in hits.path[copies].unique()]
    warning = f"Left out as copies: {count_of(copies.sum(), 'hit')} in trees that are there twice, in {some_of(names)}."
    log.warning(warning)
    return hits[~copies].reset_index(drop=True), [warning]
