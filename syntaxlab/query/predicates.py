"""A Python function in the place of a query, for dependency trees."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError

_AUTHORS = ("author", "speaker", "president")


def code_trees(
    trees: str | Path | pd.DataFrame | Iterable[Tree],
    predicate: Callable[[Tree], bool | Iterable[bool] | None],
    *,
    context: str = "all",
) -> pd.DataFrame:
    """Tokens for the rate functions of `syntaxlab.trends`: `sent_id, year, author, document, context, new, sentence`.

    `predicate` gives True for the new variant, False for the old and None for neither, or a list with one for each
    token. `trees` is a CoNLL-U file, its trees, or one parser's rows of `stages.parse`. Years come from a `date` or
    `year` comment or column, and authors from `author`, `speaker` or `president`.
    """
    rows, known = [], dict[str, str]()
    for tree, about in _with_metadata(trees):
        # A study's sample may lack the sentence that has `# newdoc`, but each names its document and date.
        moved = "date" in about and about.get("document") not in (None, known.get("document"))
        known = about if moved or "newdoc id" in about or "newdoc" in about else known | about
        found = predicate(tree)
        values = [] if found is None else list(found) if isinstance(found, Iterable) else [found]
        if any(value not in (True, False) for value in values):
            raise UserError(
                f"The predicate gave {found!r} for {tree.sent_id}. Return True, False, None or a list of them."
            )
        year = re.search(r"(?<!\d)\d{4}(?!\d)", known.get("date") or known.get("year") or "")
        author = next(filter(None, map(known.get, _AUTHORS)), "")
        document = known.get("document") or known.get("newdoc id", "")
        own = (tree.sent_id, int(year[0]) if year else None, author, document, context)
        rows += [(*own, bool(value), " ".join(tree.forms)) for value in values]
    table = pd.DataFrame(rows, columns=["sent_id", "year", "author", "document", "context", "new", "sentence"])
    return table.astype({"year": "Int64", "new": bool})


def _with_metadata(trees: str | Path | pd.DataFrame | Iterable[Tree]) -> Iterable[tuple[Tree, dict[str, str]]]:
    if isinstance(trees, pd.DataFrame):
        if "parser" in trees and trees.parser.nunique() > 1:
            raise UserError(
                "The table has each sentence once for every parser. Choose one: parses[parses.parser == NAME]."
            )
        about = trees.filter(["date", "document", *_AUTHORS]).astype("string").fillna("").to_dict("records")
        return zip(trees_of(trees), about, strict=True)
    return ((tree, dict(tree.comments)) for tree in (read_conllu(trees) if isinstance(trees, str | Path) else trees))
