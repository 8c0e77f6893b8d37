"""What is counted: a choice's variants, each with the queries that find it, in Grew's language or CorpusSearch's."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from syntaxlab._io.errors import UserError, suggest
from syntaxlab._io.files import name_parts
from syntaxlab._io.hashing import digest_value
from syntaxlab.query.corpussearch.definitions import QUERIES
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.query_files import parse_query, read_query
from syntaxlab.query.grew.model import Request
from syntaxlab.query.grew.syntax import parse_request
from syntaxlab.query.grew.treebank import is_request, read_request
from syntaxlab.tokens import SET_ASIDE

AnyQuery = Request | Query
#: A query's text, its file, or the name of one of ours; or several, of which any may find a token.
Written = str | Path | AnyQuery | Sequence[str | Path | AnyQuery]
#: From a tree to True for the new variant, False for the old and None for neither. For several tokens, to a list of
#: these, or to a dictionary of them by each word's position.
Predicate = Callable[[Any], bool | Iterable[bool] | Mapping[int, bool] | None]

NEW, OLD = "new", "old"
#: What a predictor may call a token's verb, and the node that is counted.
VERB, TOKEN = "verb", "token"

_GREW = re.compile(r"(?m)^\s*(pattern|with|without|global)\s*\{|-\[|->")
_CORPUSSEARCH = re.compile(r"(?m)^\s*(node|query|coding_query|define)\s*:")
_ENDINGS = (".q", ".c", ".req", ".grew")
_STRAIGHT = str.maketrans("“”„", '"""')


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """A column of the tokens. Its `kind` says what it holds.

    - lemma, label, words: that of the first of the `nodes` that the token has, in its own match or in one `within`
      further queries. `classes` sort lemmas or labels.
    - cases: the first of the `cases` whose queries find the token.
    - coding: the codes that the query `within` gives the token.
    """

    kind: str
    nodes: tuple[str, ...] = ()
    within: tuple[AnyQuery, ...] = ()
    classes: dict[str, list[str]] = field(default_factory=dict)
    cases: dict[str, tuple[AnyQuery, ...]] = field(default_factory=dict)
    otherwise: str = ""

    @property
    def digest(self) -> str:
        queries = [[name, list(map(_meaning, own))] for name, own in [("", self.within), *self.cases.items()]]
        return digest_value([self.kind, self.nodes, list(self.classes.items()), self.otherwise, queries])[:12]


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Ways of saying the same thing. The first variant is the one whose share is reported.

    A word or a node counts once, for the first query that finds it, and those that are `set_aside` go first. In Grew's
    requests the word is that of the node `token`. A `predicate` takes the place of all queries.
    """

    name: str
    variants: dict[str, tuple[AnyQuery, ...]] = field(repr=False)
    token: str = ""
    set_aside: tuple[AnyQuery, ...] = field(default=(), repr=False)
    predicate: Predicate | None = None
    predictors: dict[str, Predictor] = field(default_factory=dict, repr=False)

    @property
    def searches(self) -> list[tuple[str, AnyQuery]]:
        """Each query with its variant, in the order of their use."""
        return [(name, one) for name, own in ({SET_ASIDE: self.set_aside} | self.variants).items() for one in own]

    @property
    def guide(self) -> str:
        """What a reviewer is to mark."""
        is_bracketed = any(isinstance(one, Query) for _, one in self.searches)
        word = "the main verb of each clause" if is_bracketed else "each word"
        aside = " and ".join(one.name for one in self.set_aside if isinstance(one, Query))
        return (
            f"Mark {word} that should count as {' or '.join(self.variants)}."
            + f" Leave out those of {aside}." * bool(aside)
        )

    @property
    def digest(self) -> str:
        """A fingerprint of what is counted. Comment lines and layout are left out."""
        return digest_value(self._meaning())[:12]

    @property
    def recipe(self) -> list[object]:
        """All that its tokens depend on, beside the trees."""
        return [self.name, self.digest, {name: own.digest for name, own in self.predictors.items()}]

    def _meaning(self) -> list[object]:
        searches = self.variants | ({SET_ASIDE: self.set_aside} if self.set_aside else {})
        meaning: list[object] = [self.token, [[name, list(map(_meaning, own))] for name, own in searches.items()]]
        return [*meaning, _source(self.predicate)] if self.predicate else meaning


def choice_of(
    variants: Mapping[str, Written] | Predicate,
    *,
    bracketed: bool,
    name: str = "",
    token: str = "",
    set_aside: Written = (),
    folder: Path = Path(),
) -> Choice:
    """`bracketed` says which language a query is taken to be in, unless its text shows that."""
    if callable(variants):
        name = name or getattr(variants, "__name__", "").replace("<lambda>", "") or "all"
        return Choice(name=name, variants={NEW: (), OLD: ()}, predicate=variants)

    def searches(written: Written, called: str) -> tuple[AnyQuery, ...]:
        several = written if isinstance(written, list | tuple) else [written]
        return tuple(read_search(one, bracketed=bracketed, name=called, folder=folder) for one in several)

    read = {str(variant): searches(written, str(variant)) for variant, written in variants.items()}
    if not read or not all(read.values()) or SET_ASIDE in read:
        raise UserError('Give each variant a name of its own and a query, as in {"new": query, "old": query}.')
    choice = Choice(
        name=name or " vs ".join(read), variants=read, token=token, set_aside=searches(set_aside, SET_ASIDE)
    )
    for variant, one in choice.searches:
        if token and isinstance(one, Request) and token not in one.nodes:
            raise UserError(f'The request for "{variant}" has no node {token}. Add it, or name another `token`.')
    return choice


def read_search(written: object, *, bracketed: bool, name: str, folder: Path) -> AnyQuery:
    """A query from its text, its file, or the name of one of ours."""
    if isinstance(written, AnyQuery):
        return written
    if not isinstance(written, str | Path) or not str(written).strip():
        raise UserError(f'"{name}" has no query. Give its text or the name of its file.')
    text = str(written)
    if isinstance(written, Path) or ("\n" not in text and name_parts(Path(text))[1] in _ENDINGS):
        path = folder / Path(text).expanduser()
        return read_request(path) if is_request(str(path)) else read_query(path)
    if bracketed and re.fullmatch(r"[\w-]+", text):
        return named_query(text)
    if is_corpussearch(text) or (bracketed and not _GREW.search(text)):
        return parse_query(text, folder=folder, name=name)
    return parse_request(text.translate(_STRAIGHT) + "\n", name=f'The request for "{name}"')


def is_corpussearch(text: str) -> bool:
    return bool(_CORPUSSEARCH.search(text))


def named_query(name: str) -> Query:
    """One of the CorpusSearch queries that come with syntaxlab, or a file by its absolute path."""
    path = Path(name) if Path(name).is_absolute() else QUERIES / f"{name}.q"
    if not path.exists() and not Path(name).is_absolute():
        known = sorted(found.stem for found in QUERIES.glob("*.q"))
        raise UserError(f'syntaxlab has no query "{name}". {suggest(name, known)} A file of your own ends in .q.')
    query = read_query(path)
    if query.columns:
        raise UserError(f"{path} is a coding query. A study counts and scores ordinary queries, with `query:`.")
    return query


def named_queries(names: Iterable[str]) -> list[Query]:
    """As `named_query`, and a folder stands for its .q files."""
    queries: list[Query] = []
    for name in names:
        is_folder = Path(name).is_absolute() and Path(name).is_dir()
        files = sorted(map(str, Path(name).glob("*.q"))) if is_folder else [name]
        if not files:
            raise UserError(f"{name} holds no query. Name files that end in .q, or a folder of them.")
        queries += map(named_query, files)
    return queries


def _meaning(search: AnyQuery) -> object:
    if isinstance(search, Query):
        return search._meaning()
    return [part for line in search.text.splitlines() if not line.lstrip().startswith("%") for part in line.split()]


def _source(predicate: Predicate) -> str:
    try:
        return inspect.getsource(predicate)
    except (OSError, TypeError):  # typed at a prompt, or no plain function
        code = getattr(predicate, "__code__", None)
        return repr((code.co_code, code.co_names, [c for c in code.co_consts if not inspect.iscode(c)]) if code else "")
