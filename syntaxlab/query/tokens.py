"""The table of tokens, which has the same columns from every kind of query and tree.

A token is one place where a construction could occur, with the variant that was found there.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from syntaxlab.dependency.trees import DOUBTFUL, Tree
from syntaxlab.names import AUTHORS, COUNT
from syntaxlab.tables import apart_from, as_names, as_text, column_key

#: Where a token is in its sentence. Words are counted from 0, and `node` is a word's ID or a bracket's number.
POSITION = ("node", "word", "word_at", "start", "stop", "verb", "verb_at", "clause", "sentence", "matched_nodes")
#: How sure the parser was of a token's arcs. Only tokens from a parser with probabilities have these columns.
DOUBT = ("probability", "doubtful")
COLUMNS = (
    *("token_id", "corpus", "parser", "sent_id", "document", "date", "year", "author"),
    *("context", "variant", "new", "rejected", "query", *POSITION),
)


def token_ids(tokens: pd.DataFrame) -> pd.Series:
    """`CONTEXT/SENT_ID/NODE`, which depends on no other token. Where trees share an ID, the later ones get a number."""
    ids = as_text(tokens.context) + "/" + as_text(tokens.sent_id) + "/" + as_text(tokens.node)
    repeat = ids.groupby([ids, tokens.corpus, tokens.parser]).cumcount()
    return ids.where(repeat == 0, ids + "/" + as_text(repeat + 1))


def authors_of(metadata: pd.DataFrame, cluster: pd.Series | str) -> pd.Series:
    """Each row's unit: its value in the study's `cluster` column, or else its author, president or speaker."""
    named = pd.Series(cluster, metadata.index, dtype=str).map(column_key)
    authors = pd.Series("", metadata.index, dtype=str)
    for name in reversed(AUTHORS):
        if name in metadata:
            authors = as_names(metadata[name]).replace("", None).fillna(authors)
    for name in (set(named) & set(metadata)) - {"document"}:
        authors = authors.mask(named == name, as_names(metadata[name]))
    return authors.astype(str)


def position_in(tree: Tree, node: int, matched: Collection[int] = (), verb: int = 0) -> dict[str, Any]:
    """The `POSITION` of the word with the ID `node`, or for 0 of the whole sentence. `verb` is given by its lemma."""
    words = [form.replace(" ", "_") for form in tree.forms]
    ids = sorted({node, *matched} - {0})
    start, stop = (ids[0] - 1, ids[-1]) if ids else (0, len(words))
    lemma = tree.column("lemmas")[verb - 1] if verb else ""
    return {
        "node": node,
        "word": words[node - 1] if node else "",
        "word_at": node - 1,
        "start": start,
        "stop": stop,
        "verb": words[verb - 1].lower() if lemma == "_" else lemma,
        "verb_at": verb - 1,
        "clause": " ".join(words[start:stop]),
        "sentence": " ".join(words),
        "matched_nodes": " ".join(map(str, ids)),
        **_doubt(tree, ids),
    }


def _doubt(tree: Tree, ids: Sequence[int]) -> dict[str, Any]:
    """The lowest `probability` of the arcs between the matched words, and the IDs of those whose arc is `doubtful`.

    If no arc joins two of them, their own arcs count.
    """
    known = tree.probabilities
    arcs = {at: known[at] for at in [at for at in ids if tree.heads[at - 1] in ids] or ids if at in known}
    if not arcs:
        return {}
    doubtful = [str(at) for at, probability in arcs.items() if probability < DOUBTFUL]
    return {"probability": min(arcs.values()), "doubtful": " ".join(doubtful)}


def with_metadata(tokens: pd.DataFrame, metadata: pd.DataFrame) -> pd.DataFrame:
    """The tokens with their ids, `COLUMNS` first and their metadata last. A name that is taken gets a prefix."""
    tokens = tokens.assign(token_id=token_ids(tokens), rejected="")
    tokens = tokens[[*COLUMNS, *tokens.columns.drop(list(COLUMNS))]]
    return tokens.join(apart_from(metadata, (*tokens, *DOUBT)))


def metadata_columns(tokens: pd.DataFrame) -> list[str]:
    """The columns that describe a token's text, and not the token or its match."""
    ours = (
        *COLUMNS,
        *DOUBT,
        COUNT,
        "period",
        "length",
        "weight",
        "centuries",
        "label",
        "verb_tag",
        "text",
        "path",
        "coding",
    )
    return [name for name in tokens if name not in ours and not re.match(r"(match|lemma|variant|code)[ _]", name)]
