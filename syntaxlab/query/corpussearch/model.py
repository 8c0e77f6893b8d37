"""The parts of a parsed query: calls, their arguments, and the logic between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from syntaxlab.query.corpussearch.patterns import Pattern

#: For each search function, what follows its name: a `node`, a `number`, or a `pattern` that stands for no node.
FUNCTIONS = {
    **dict.fromkeys(("exists", "isRoot", "inID"), ()),
    **dict.fromkeys(("Dominates", "iDominates", "iDomsFirst", "iDomsLast", "iDomsOnly"), ("node",)),
    **dict.fromkeys(("Precedes", "iPrecedes", "hasSister", "CCommands", "sameIndex"), ("node",)),
    **dict.fromkeys((f"{name}{sign}" for name in ("iDomsTotal", "DomsWords") for sign in ("", "<", ">")), ("number",)),
    "iDomsNumber": ("number", "node"),
    "iDomsMod": ("pattern", "node"),
    "iDomsViaTrace": ("pattern", "node"),
    "hasLabel": ("pattern",),
    "column": ("number", "pattern"),
}
#: What a search ignores unless it is told otherwise.
IGNORED = "COMMENT*|CODE|LB|'|\"|,|E_S|\\.|RMV*"
# Stored parsers keep their counts under a fingerprint of the queries in which that list is spelt like this.
_IGNORED_AS_STORED = "COMMENT*|CODE|ID|LB|'|\"|,|E_S|.|/|RMV*"


class Variable(NamedTuple):
    """Arguments that have the same pattern and the same prefix index stand for the same node."""

    pattern: str
    prefix: int | None = None
    twin: bool = False  # the second of two equal arguments of one call

    def differs_from(self, other: "Variable") -> bool:
        """Whether the two must be different nodes, as [1]NP and [2]NP must."""
        indexed = None not in (self.prefix, other.prefix) and self.prefix != other.prefix
        return indexed and self.pattern == other.pattern and self.pattern[:1] not in ("", "!")


def flagged(flag: int) -> Variable:
    """What the node with this flag is known by."""
    return Variable("", flag)


@dataclass(frozen=True)
class Argument:
    """`written` is as in the file, before definitions are put in. `at` is its place in the text.

    `flags` are the numbers by which revisions name it, as in {1}NP.
    """

    pattern: Pattern
    variable: Variable
    negated: bool
    written: str
    at: int
    flags: tuple[int, ...] = field(default=(), repr=False)

    @property
    def key(self) -> Variable:
        """What its node is known by. Every !Y is one node, and another than Y."""
        return self.variable._replace(pattern=f"!{self.variable.pattern}") if self.negated else self.variable


@dataclass(frozen=True)
class Call:
    function: str
    x: Argument
    y: Argument | None = None
    extra: Argument | None = None
    number: int = 0

    @property
    def arguments(self) -> list[Argument]:
        return [argument for argument in (self.x, self.extra, self.y) if argument]

    @property
    def nodes(self) -> list[Argument]:
        """The arguments that stand for a node of a hit."""
        return [one for one in (self.x, self.y) if one and not one.negated and self.function != "inID"]

    @property
    def shared(self) -> list[Argument]:
        """The arguments by which it can be joined to another call."""
        second = self.extra if self.function == "hasLabel" else self.y
        return [one for one in (self.x, second) if one and self.function != "inID"]


@dataclass(frozen=True)
class Logic:
    """AND or OR over its parts, or NOT over one."""

    operator: str
    parts: "tuple[Call | Logic, ...]"


Expression = Call | Logic
#: A coding query's column: codes with their conditions, of which the first that holds counts. None is ELSE.
Column = tuple[tuple[str, Expression | None], ...]


def calls(expression: Expression | None, *, negated: bool = True) -> Iterator[Call]:
    """In the order of the text. Without `negated`, not those under NOT."""
    if isinstance(expression, Call):
        yield expression
    elif expression and (negated or expression.operator != "NOT"):
        for part in expression.parts:
            yield from calls(part, negated=negated)


def conjuncts(expression: Expression) -> Iterator[Expression]:
    """The parts that AND joins, however they are bracketed."""
    if isinstance(expression, Logic) and expression.operator == "AND":
        for part in expression.parts:
            yield from conjuncts(part)
    else:
        yield expression


class Revision(NamedTuple):
    """A line such as `append_label{1}: -SBJ`."""

    function: str
    flags: tuple[int, ...]
    value: str

    def __str__(self) -> str:
        return f"{self.function}{{{', '.join(map(str, self.flags))}}}"


class Listing(NamedTuple):
    """The `job` of a file that searches for nothing: print_only, make_lexicon or reformat_corpus."""

    job: str
    labels: Pattern | None = None
    words: Pattern | None = None
    add_ids: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class Query:
    """A query or a coding query. Get one from `read_query` or `parse_query`.

    `name` is its file's stem, `text` what the file says, and `warnings` what may not mean what it seems to.
    """

    name: str
    text: str
    warnings: tuple[str, ...]
    node: Pattern
    ignore_nodes: Pattern | None
    ignore_words: Pattern | None
    expression: Expression | None = None
    columns: tuple[tuple[int, Column], ...] = ()
    nodes_only: bool = False
    remove_nodes: bool = False
    print_complement: bool = False
    copy_corpus: bool = False
    revisions: tuple[Revision, ...] = ()
    listing: Listing | None = None
    corpus_comments: tuple[tuple[str, str], ...] = ()
    _files: tuple[Path, ...] = field(default=(), compare=False)  # its definitions and preferences

    def __repr__(self) -> str:
        return self.text.strip()

    def _meaning(self) -> str:
        """All that the hits depend on, with the definitions put in."""
        parts = [self.name, self.node, self.ignore_nodes, self.ignore_words, self.expression, self.columns]
        return repr(parts).replace(repr(IGNORED)[1:-1], repr(_IGNORED_AS_STORED)[1:-1])

    def _expressions(self) -> list[Expression]:
        return list(filter(None, (self.expression, *(rule for _, column in self.columns for _, rule in column))))

    def _calls(self) -> Iterator[Call]:
        for expression in self._expressions():
            yield from calls(expression)
