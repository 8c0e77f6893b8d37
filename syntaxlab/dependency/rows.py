"""From the rows of a study's tables to sentences and trees."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from syntaxlab.dependency.reading import trees_in
from syntaxlab.dependency.sentences import Sentence, from_multiword_cell
from syntaxlab.dependency.trees import NO_HEAD, Tree
from syntaxlab.names import GIVEN

_COLUMNS = ("sent_id", "words", "tags", "heads", "relations", "text", "multiword", "document", "date")


def sentences_of(rows: pd.DataFrame) -> list[Sentence]:
    cells = rows.get("multiword", [""] * len(rows))
    return [
        Sentence(text=text, words=list(words), tags=list(tags), multiword=from_multiword_cell(cell))
        for text, words, tags, cell in zip(rows.text, rows.words, rows.tags, cells, strict=True)
    ]


def trees_of(rows: pd.DataFrame) -> Iterator[Tree]:
    """A tree for each row with `sent_id`, `words` and `tags`. Without `heads`, no word has a head."""
    names = [name for name in (*_COLUMNS, "parser", "given_conllu") if name in rows]
    for cells in zip(*(rows[name].tolist() for name in names), strict=True):
        row = dict(zip(names, cells, strict=True))
        size = len(row["words"])
        tree = Tree(
            sent_id=row["sent_id"],
            text=row.get("text", ""),
            forms=list(row["words"]),
            tags=list(row["tags"]),
            heads=list(map(int, row["heads"])) if "heads" in row else [NO_HEAD] * size,
            relations=list(row["relations"]) if "relations" in row else ["_"] * size,
            multiword=from_multiword_cell(row.get("multiword")),
            comments={key: row[key] for key in ("document", "date") if key in row},
        )
        if isinstance(given := row.get("given_conllu"), str):
            tree = _annotated(tree, next(trees_in(given.split("\n"), tree.sent_id)), own=row.get("parser") == GIVEN)
        yield tree


def _annotated(tree: Tree, given: Tree, *, own: bool) -> Tree:
    """The tree with all else that came with the corpus. DEPS and empty nodes belong to the corpus's `own` tree."""
    if list(given.forms) != tree.forms:  # as when noise was added
        return tree
    if not own:
        given = replace(given, deps=(), empty_nodes=())
    comments = {**given.comments, "sent_id": tree.sent_id, "source_sent_id": given.sent_id, **tree.comments}
    columns = {"forms": tree.forms, "tags": tree.tags, "heads": tree.heads, "relations": tree.relations}
    return replace(given, sent_id=tree.sent_id, comments=comments, place="", **columns)  # type: ignore[arg-type]
