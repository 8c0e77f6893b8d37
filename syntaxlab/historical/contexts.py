"""Reading the queries of a study's contexts, and sorting their hits into variants."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab._io.errors import UserError
from syntaxlab._io.hashing import digest_files, digest_value
from syntaxlab.constructions.definitions import Construction, load_construction
from syntaxlab.historical.files import section_of
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.forest import Symbols
from syntaxlab.penn.psd import forests_of
from syntaxlab.query import Query, Treebank
from syntaxlab.query.choices import NEW, OLD, Choice, named_query
from syntaxlab.query.counter import TokenCounter, described, joined
from syntaxlab.steps.store import file_shards
from syntaxlab.study import Study
from syntaxlab.tokens import SET_ASIDE

#: For each context its queries, of which the last two find the new and the old variant.
Contexts = dict[str, list[Query]]


class _OfAFile(list[Query]):
    """A construction as a context. Its queries are called as their variants, and one stands for all of each name."""

    def __init__(self, construction: Construction) -> None:
        searches = [(name, one) for name, one in construction.searches if isinstance(one, Query)]
        if len(construction.variants) != 2 or not searches:
            raise UserError(f"As a context, {construction.path} needs two variants, with CorpusSearch queries.")
        named: dict[str, list[Query]] = {}
        for name, query in searches:
            named.setdefault(name, []).append(replace(query, name=name))
        super().__init__(replace(own[0], text="\n\n".join(one.text for one in own)) for own in named.values())
        self.choice = Choice(
            name=construction.name,
            set_aside=tuple(named.pop(SET_ASIDE, ())),
            variants={name: tuple(own) for name, own in named.items()},
            predictors=construction.predictors,
        )


def contexts_of(study: Study) -> Contexts:
    contexts = {
        name: _OfAFile(load_construction(own)) if isinstance(own, str) else list(map(named_query, own.queries))
        for name, own in section_of(study).contexts.items()
    }
    for name, queries in contexts.items():
        if len({query.name for query in queries}) < len(queries):
            raise UserError(f"The context {name} has two queries of one name. Give each file its own.")
    return contexts


def digest_of(queries: Sequence[Query]) -> str:
    """A fingerprint of what a context counts."""
    searches = as_choice("", queries).searches
    return digest_value([query._meaning() for _, query in searches if isinstance(query, Query)])[:12]


def as_choice(context: str, queries: Sequence[Query], variants: Sequence[str] = (NEW, OLD)) -> Choice:
    if isinstance(queries, _OfAFile):
        own = dict(zip(variants, queries.choice.variants.values(), strict=True))
        return replace(queries.choice, name=context, variants=own)
    *aside, new, old = queries
    return Choice(name=context, variants=dict(zip(variants, [(new,), (old,)], strict=True)), set_aside=tuple(aside))


def classified(treebank: Treebank, contexts: Contexts) -> pd.DataFrame:
    """The tokens of each context, whose `variant` is new, old, or set aside."""
    found = [TokenCounter(as_choice(name, queries)).find(treebank) for name, queries in contexts.items()]
    trees = [tree for own in found for tree in own.index]
    return described(treebank, joined(found).set_axis(pd.Index(trees, dtype=int))).reset_index(drop=True)


def as_treebank(sentences: Sequence[Bracketing]) -> Treebank:
    """Each sentence's ID is its place in the list."""
    numbered = (replace(s, tags=[tag or "X" for tag in s.tags], sent_id=str(at)) for at, s in enumerate(sentences))
    text = "\n".join(str(one.tree()) for one in numbered)
    return Treebank._of(list(forests_of(text, name="", symbols=Symbols())))


def stored_hits(study: Study, paths: Sequence[Path], *, metadata: str = "", label: str = "") -> Iterator[pd.DataFrame]:
    """`classified` for each file, with its `path`. Each is searched once for the same queries."""
    contexts = contexts_of(study)
    meanings = [as_choice(name, queries).recipe for name, queries in contexts.items()]
    recipe = [meanings, metadata and digest_files([Path(metadata)])]
    return study.store.map("hits", partial(_search, contexts, metadata), file_shards(paths), recipe=recipe, label=label)


def _search(contexts: Contexts, metadata: str, shard: pd.DataFrame) -> pd.DataFrame:
    path = shard.path.iloc[0]
    hits = classified(Treebank(path, metadata=metadata or None), contexts)
    return hits.rename(columns={"path": "source_path"}).assign(path=path)


def extent_of(study: Study, paths: Sequence[Path], metadata: str = "") -> dict[str, Any]:
    """The files' `sentences` and `words`, and their `first` and `last` year."""
    recipe = metadata and digest_files([Path(metadata)])
    table = pd.concat(study.store.map("extent", partial(_extent, metadata), file_shards(paths), recipe=recipe))
    return table.agg({"sentences": "sum", "words": "sum", "first": "min", "last": "max"}).to_dict()


def _extent(metadata: str, shard: pd.DataFrame) -> pd.DataFrame:
    treebank = Treebank(shard.path.iloc[0], metadata=metadata or None)
    lengths, years = [words.count(" ") + 1 for words in treebank.words if words], treebank.table.year.astype(float)
    return pd.DataFrame([{"sentences": len(lengths), "words": sum(lengths), "first": years.min(), "last": years.max()}])
