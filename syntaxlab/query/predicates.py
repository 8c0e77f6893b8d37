"""A Python function in the place of a query, for dependency trees."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from syntaxlab.dependency.comments import metadata_of
from syntaxlab.dependency.reading import read_conllu
from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError
from syntaxlab.query.tokens import COLUMNS, authors_of, position_in, with_metadata

Found = bool | Iterable[bool] | Mapping[int, bool] | None

_FIRST = ["sent_id", "year", "author", "document", "context", "new", "sentence"]
_STRUCTURE = ["sent_id", "text", "newdoc", "newdoc id", "newpar", "newpar id", "cluster", "corpus", "parser"]


def code_trees(
    trees: str | Path | pd.DataFrame | Iterable[Tree], predicate: Callable[[Tree], Found], *, context: str = "all"
) -> pd.DataFrame:
    """A table of tokens, for the rate functions of `syntaxlab.trends` and for `views.concordance`.

    `predicate` gives True for the new variant, False for the old and None for neither. For several tokens it gives a
    list of these, or a dictionary of them by each word's position. `trees` is a CoNLL-U file, its trees, or one
    parser's rows of `stages.parse`. Years come from a `date` or `year` comment or column. In a run's files, `author`
    is the study's `cluster`; otherwise it is the first of `author`, `president` and `speaker` that has a value.
    """
    rows, metadata = [], []
    for tree, known in _with_metadata(trees):
        date = known.get("date") or known.get("year") or ""
        year = re.search(r"(?<!\d)\d{4}(?!\d)", date)
        about = {"corpus": known.get("corpus", ""), "parser": known.get("parser", ""), "sent_id": tree.sent_id}
        about |= {"document": known.get("document") or known.get("newdoc id", ""), "date": date, "context": context}
        for node, new in _tokens(predicate(tree), tree):
            own = {"year": year and int(year[0]), "new": new, "variant": "new" if new else "old"}
            rows.append(about | own | {"query": own["variant"]} | position_in(tree, node))
            metadata.append(known)
    known_of = pd.DataFrame(metadata, dtype=str).fillna("")
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"year": "Int64", "new": bool})
    table["author"] = authors_of(known_of, known_of.get("cluster", "document"))
    table = with_metadata(table, known_of.drop(columns=[*_STRUCTURE, *_FIRST, "date"], errors="ignore"))
    return table[[*_FIRST, *table.columns.drop(_FIRST)]]


def _tokens(found: Found, tree: Tree) -> list[tuple[int, bool]]:
    """Each token's word, or 0 where the predicate names none, and whether it is the new variant."""
    values = [] if found is None else found if isinstance(found, Iterable) else [found]
    pairs = list(found.items()) if isinstance(found, Mapping) else [(0, value) for value in values]
    if any(node not in range(len(tree) + 1) or value not in (True, False) for node, value in pairs):
        raise UserError(
            f"The predicate gave {found!r} for {tree.sent_id}. Return True, False, None, a list of them, "
            "or a dictionary of them by each word's position."
        )
    return [(node, bool(value)) for node, value in pairs]


def _with_metadata(trees: str | Path | pd.DataFrame | Iterable[Tree]) -> Iterator[tuple[Tree, dict[str, str]]]:
    """Each tree with its comments, and with those of its document that came before it."""
    if isinstance(trees, pd.DataFrame):
        if "parser" in trees and trees.parser.nunique() > 1:
            raise UserError(
                "The table has each sentence once for every parser. Choose one: parses[parses.parser == NAME]."
            )
        own_columns = trees.filter(["corpus", "parser", "date", "document"]).astype("string").fillna("")
        about = pd.concat([own_columns, metadata_of(trees)], axis="columns")
        yield from zip(trees_of(trees), about.to_dict("records"), strict=True)
        return
    known: dict[str, str] = {}
    for tree in read_conllu(trees) if isinstance(trees, str | Path) else trees:
        own = dict(tree.comments)
        # A study's sample may lack the sentence that has `# newdoc`, but each names its document and date.
        moved = "date" in own and own.get("document") not in (None, known.get("document"))
        known = own if moved or own.keys() & {"newdoc id", "newdoc", "cluster"} else known | own
        yield tree, known
