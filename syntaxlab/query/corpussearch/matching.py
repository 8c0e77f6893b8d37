"""Finding a query's hits in a forest: each call is a join on a table of nodes, with a row for each partial match."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

import numpy as np

from syntaxlab.penn.forest import Flags, Forest, Numbers
from syntaxlab.query.corpussearch.layout import Layout
from syntaxlab.query.corpussearch.model import Argument, Call, Expression, Logic, Query, Variable, calls
from syntaxlab.query.corpussearch.relations import holds_between, holds_of, in_id, pairs, reach

#: Stands in a coding column where no condition holds.
NO_CODE = "_"
# These ask about the whole sentence, whatever the boundary.
_OF_SENTENCES = ("inID", "isRoot")


@dataclass
class Rows:
    """Each row has a `boundary` node, and a node for each variable, or -1 if it is of another branch of an OR.

    `origin` is the row that it began as, which is what a negation asks about.
    """

    boundary: Numbers
    origin: Numbers
    nodes: dict[Variable, Numbers]

    def __len__(self) -> int:
        return len(self.boundary)

    def take(self, rows: Numbers) -> "Rows":
        return Rows(self.boundary[rows], self.origin[rows], {key: nodes[rows] for key, nodes in self.nodes.items()})

    def distinct(self, needed: Set[Variable]) -> "Rows":
        """One row for each origin and each choice of the variables that are still needed, in the order of the text."""
        keys = [*(nodes for key, nodes in self.nodes.items() if key in needed), self.origin]
        order = np.lexsort(keys)
        new = np.logical_or.reduce([np.diff(key[order], prepend=-2) != 0 for key in keys])
        return self.take(order[new])


def find(forest: Forest, query: Query) -> Rows:
    """A row for each hit, with the first nodes that make it one. In a coding query, each boundary phrase is one."""
    layout = Layout(forest, query)
    return _hits(layout, query.expression) if query.expression else _start(_phrases(layout))


def code(forest: Forest, query: Query) -> dict[int, Numbers]:
    """For each column of a coding query, the code of each of `find`'s rows."""
    layout, columns = Layout(forest, query), {}
    nodes = _phrases(layout)
    for number, rules in query.columns:
        codes, left = np.full(len(nodes), NO_CODE, object), np.arange(len(nodes))
        for name, rule in sorted(rules, key=lambda rule: rule[1] is None):
            found = _evaluate(layout, rule, _start(nodes[left]), set()).origin if rule else np.arange(len(left))
            if isinstance(rule, Call) and rule.function == "isRoot" and not rule.x.negated:  # alone, it codes the root
                found = found[layout.is_root[nodes[left[found]]]]
            codes[left[found]] = name
            left = np.delete(left, found)
        columns[number] = codes
    return columns


def _phrases(layout: Layout) -> Numbers:
    nodes = np.flatnonzero(layout.is_boundary[:-1] & ~layout.forest.is_word[1:])
    return nodes[layout.end[nodes] > nodes + 1]


def _start(nodes: Numbers) -> Rows:
    return Rows(nodes, np.arange(len(nodes)), {})


def _hits(layout: Layout, expression: Expression) -> Rows:
    whole = all(call.function in _OF_SENTENCES for call in calls(expression))
    return _evaluate(layout, expression, _start(np.flatnonzero(layout.is_root if whole else layout.is_boundary)), set())


def _evaluate(layout: Layout, expression: Expression, rows: Rows, needed: Set[Variable]) -> Rows:
    """The rows that satisfy the expression. `needed` are the variables that later calls ask about."""
    if not len(rows):
        return rows
    if isinstance(expression, Call):
        return _joined(rows, (part.distinct(needed) for part in _call(layout, expression, rows))).distinct(needed)
    if expression.operator == "NOT":
        found = _evaluate(layout, expression.parts[0], Rows(rows.boundary, np.arange(len(rows)), rows.nodes), set())
        return rows.take(np.delete(np.arange(len(rows)), found.origin))
    if expression.operator == "OR":
        return _joined(rows, (_evaluate(layout, part, rows, needed) for part in expression.parts)).distinct(needed)
    parts = sorted(_conjuncts(expression), key=_has_not)  # a negation is about nodes that the others have found
    later = [needed]
    for part in parts[:0:-1]:
        later.append({*later[-1], *_variables(part, rows, expression)})
    for part in parts:
        rows = _evaluate(layout, part, rows, later.pop())
    return rows


def _conjuncts(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, Logic) and expression.operator == "AND":
        for part in expression.parts:
            yield from _conjuncts(part)
    else:
        yield expression


def _has_not(expression: Expression) -> bool:
    return isinstance(expression, Logic) and (expression.operator == "NOT" or any(map(_has_not, expression.parts)))


def _variables(part: Expression, rows: Rows, whole: Expression) -> set[Variable]:
    """The variables that the part asks about, and those from which they must differ."""
    own = {one.variable for call in calls(part) for one in call.nodes}
    indexed = {variable.pattern for variable in own if variable.prefix is not None}
    others = {*rows.nodes, *(one.variable for call in calls(whole) for one in call.nodes)} if indexed else set()
    return own | {variable for variable in others if variable.pattern in indexed}


def _joined(like: Rows, parts: Iterable[Rows]) -> Rows:
    tables = list(parts) or [like.take(np.arange(0))]
    if len(tables) == 1:
        return tables[0]
    keys = dict.fromkeys(key for table in tables for key in table.nodes)
    nodes = {key: np.concatenate([table.nodes.get(key, np.full(len(table), -1)) for table in tables]) for key in keys}
    return Rows(np.concatenate([own.boundary for own in tables]), np.concatenate([own.origin for own in tables]), nodes)


def _call(layout: Layout, call: Call, rows: Rows) -> Iterator[Rows]:
    if call.function == "inID":
        yield rows.take(in_id(call, layout, rows.boundary))
        return
    for variable in (one.variable for one in call.nodes):
        if variable in rows.nodes and (unknown := rows.nodes[variable] < 0).any():  # after an OR
            lacking = rows.take(unknown)
            del lacking.nodes[variable]
            yield from (found for part in (rows.take(~unknown), lacking) for found in _call(layout, call, part))
            return
    tops = layout.forest.tops[layout.forest.tree_of(rows.boundary)] if call.function in ("isRoot", "column") else None
    if not call.nodes:  # (!X exists)
        present, within = np.zeros(len(rows), bool), rows.boundary if tops is None else tops
        for row, x in pairs(layout.candidates(call.x.pattern), within, layout.end[within]):
            present[row[holds_of(call, layout, x)]] = True
        yield rows.take(~present)
        return
    if tops is not None:
        yield from _unbounded(layout, call, rows, tops)
        return
    first = next((one for one in call.nodes if one.variable in rows.nodes), call.nodes[0])
    for found in _with(layout, rows, first, alone=len(call.nodes) == 1 or (first is call.x and _holds_y(call))):
        yield from _completed(layout, call, found, first)


def _unbounded(layout: Layout, call: Call, rows: Rows, tops: Numbers) -> Iterator[Rows]:
    """The root, and a column of the METADATA beside it, serve every boundary node of their sentence."""
    variable, in_sentence = call.x.variable, layout.forest.inside(np.flatnonzero(layout.is_root))

    def holds(boundary: Numbers, x: Numbers) -> Flags:
        near = call.function == "isRoot" or ~in_sentence[x] | (layout.boundary(x) == boundary)
        return holds_of(call, layout, x) & near

    if variable in rows.nodes:
        yield rows.take(holds(rows.boundary, rows.nodes[variable]))
        return
    nodes = layout.candidates(call.x.pattern)
    for row, x in pairs(nodes[holds_of(call, layout, nodes)], tops, layout.end[tops]):
        yield _bound(rows, variable, row, x, holds(rows.boundary[row], x))


def _holds_y(call: Call) -> bool:
    """Whether x alone settles the boundary. In CorpusSearch's results, that goes for iDomsViaTrace too."""
    return "Dom" in call.function


def _with(layout: Layout, rows: Rows, argument: Argument, *, alone: bool) -> Iterator[Rows]:
    """The rows with a node for this argument. If it `alone` settles the call's boundary, that must be the row's."""
    variable = argument.variable
    if variable in rows.nodes:
        yield rows.take(layout.boundary(rows.nodes[variable]) == rows.boundary) if alone else rows
        return
    for row, nodes in pairs(layout.candidates(argument.pattern), rows.boundary, layout.end[rows.boundary]):
        yield _bound(rows, variable, row, nodes, layout.boundary(nodes) == rows.boundary[row] if alone else None)


def _completed(layout: Layout, call: Call, rows: Rows, first: Argument) -> Iterator[Rows]:
    known, of_x = rows.nodes[first.variable], first is call.x
    other = call.y if of_x else call.x
    if other is None:
        yield rows.take(holds_of(call, layout, known))
        return

    def holds(row: Numbers, partner: Numbers) -> tuple[Numbers, Numbers]:
        kept = holds_between(call, layout, *((known[row], partner) if of_x else (partner, known[row])))
        row, partner = row[kept], partner[kept]
        if other.negated or (of_x and _holds_y(call)):
            return row, partner
        x, y = (known[row], partner) if of_x else (partner, known[row])
        kept = layout.boundary(x, None if _holds_y(call) else y) == rows.boundary[row]
        return row[kept], partner[kept]

    if not other.negated and other.variable in rows.nodes:
        yield rows.take(holds(np.arange(len(rows)), rows.nodes[other.variable])[0])
        return
    portions = pairs(layout.candidates(other.pattern), *reach(call, layout, known, rows.boundary, of_x=of_x))
    if other.negated:
        found = np.concatenate([holds(*portion)[0] for portion in portions])
        yield rows.take(np.delete(np.arange(len(rows)), found))
    else:
        yield from (_bound(rows, other.variable, *holds(*portion), None) for portion in portions)


def _bound(rows: Rows, variable: Variable, row: Numbers, nodes: Numbers, kept: Flags | None) -> Rows:
    """Arguments that differ only in their prefix indices are different nodes."""
    kept = np.ones(len(row), bool) if kept is None else kept
    for other, own in rows.nodes.items():
        if other.pattern == variable.pattern and None not in (other.prefix, variable.prefix):
            kept &= own[row] != nodes
    found = rows.take(row[kept])
    found.nodes[variable] = nodes[kept]
    return found
