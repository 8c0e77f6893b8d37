"""The matches of a request, in the order of the text."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from syntaxlab.errors import UserError
from syntaxlab.query.grew.clauses import Rows
from syntaxlab.query.grew.graphs import Graphs
from syntaxlab.query.grew.joining import Join, take
from syntaxlab.query.grew.model import SENTENCE, Request, Spans

#: The most cells (matches times columns) that are held at once: in a table, and for one sentence of a stream.
MAX_CELLS = 20_000_000
_CURE = "Tie its nodes together by edges or order, or move those that you do not count into with { }."


def match(graphs: Graphs, request: Request) -> pd.DataFrame:
    """A row for each match: `tree`, an index into the trees, and `id X` for each node X. The anchor's ID is 0."""
    rows = all_matches(graphs, request)
    ids = {f"id {node}": rows[node] - rows[SENTENCE] for node in request.nodes}
    return pd.DataFrame({"tree": graphs.tree_of[rows[SENTENCE]], **ids}, dtype=np.int64, copy=False)


def all_matches(graphs: Graphs, request: Request) -> Rows:
    parts, room = [no_matches(request)], _most(request)
    for part in matches_in_parts(graphs, request):
        parts.append(part)
        if (room := room - len(part[SENTENCE])) < 0:
            raise UserError(f"{request.name} has over {_most(request):,} matches, too many to hold in memory. {_CURE}")
    return _joined(parts)


def no_matches(request: Request) -> Rows:
    return {node: np.empty(0, np.intp) for node in (SENTENCE, *request.nodes)}


def matches_in_parts(graphs: Graphs, request: Request) -> Iterator[Rows]:
    """The matches, sorted by sentence and then by each node in turn. No sentence is split between two parts."""
    waiting: list[Rows] = []  # the last sentence so far, of which more matches may come
    for rows in _batches(graphs, request):
        is_last = rows[SENTENCE] == rows[SENTENCE][-1]
        if not is_last[0] or (waiting and waiting[0][SENTENCE][0] != rows[SENTENCE][0]):
            yield _sorted(_joined([*waiting, take(rows, ~is_last)]), request)
            waiting = []
        waiting.append(take(rows, is_last))
        if sum(len(part[SENTENCE]) for part in waiting) > _most(request):
            sent_id = graphs.trees[graphs.tree_of[rows[SENTENCE][-1]]].sent_id
            raise UserError(f"{request.name} has over {_most(request):,} matches in the sentence {sent_id}. {_CURE}")
    if waiting:
        yield _sorted(_joined(waiting), request)


def _batches(graphs: Graphs, request: Request) -> Iterator[Rows]:
    if not len(graphs):
        return
    trees = np.ones(len(graphs), bool)
    for name, wanted in request.structures:
        trees &= getattr(graphs.shapes, name) == wanted
    if any(isinstance(clause, Spans) and clause.sign == "><" for clause in request.pattern.relations):
        trees &= ~graphs.shapes.projective
    with graphs.limited(request.name):
        filters = [(Join(graphs, item, request.nodes), wanted) for item, wanted in request.filters]
        for rows in Join(graphs, request.pattern, (), trees).matches():
            for join, wanted in filters:
                rows = take(rows, join.extensible(rows) == wanted)
            if len(rows[SENTENCE]):
                yield rows


def _most(request: Request) -> int:
    return MAX_CELLS // (len(request.nodes) + 1)


def _joined(parts: list[Rows]) -> Rows:
    return {node: np.concatenate([part[node] for part in parts]) for node in parts[0]}


def _sorted(rows: Rows, request: Request) -> Rows:
    if not request.nodes:
        return rows
    order = np.lexsort([rows[node] for node in reversed(request.nodes)])
    return {node: nodes[order] for node, nodes in rows.items()}
