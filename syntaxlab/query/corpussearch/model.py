"""The parts of a parsed query: calls, their arguments, and the logic between them."""

from collections.abc import Iterator
from dataclasses import dataclass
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


class Variable(NamedTuple):
    """Arguments that have the same pattern and the same prefix index stand for the same node."""

    pattern: str
    prefix: int | None = None
    twin: bool = False  # the second of two equal arguments of one call


@dataclass(frozen=True)
class Argument:
    """`written` is as in the file, before definitions are put in. `at` is its place in the text."""

    pattern: Pattern
    variable: Variable
    negated: bool
    written: str
    at: int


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

    def __repr__(self) -> str:
        return self.text.strip()

    def _meaning(self) -> str:
        """All that the hits depend on, with the definitions put in."""
        return repr([self.name, self.node, self.ignore_nodes, self.ignore_words, self.expression, self.columns])

    def _calls(self) -> Iterator[Call]:
        for expression in (self.expression, *(rule for _, column in self.columns for _, rule in column)):
            yield from calls(expression)
