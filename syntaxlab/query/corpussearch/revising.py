"""Applying a query's revisions to the matches of its hits."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from syntaxlab.errors import count_of
from syntaxlab.penn.editing import Draft
from syntaxlab.penn.forest import Forest, Numbers
from syntaxlab.penn.indices import next_index
from syntaxlab.penn.metadata import tree_names
from syntaxlab.query.corpussearch import reshaping
from syntaxlab.query.corpussearch.matching import find_flagged
from syntaxlab.query.corpussearch.model import Query, Revision
from syntaxlab.query.corpussearch.reshaping import CannotRevise

_NAMED = 20  # trees, for each revision and reason
_OF_SPANS = ("add_internal_node", "move_up_nodes")  # their flags may come in either order


class Failures:
    """The revisions that could not be applied, with the trees."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[Revision, str]] = Counter()
        self._trees: dict[tuple[Revision, str], list[str]] = {}

    def add(self, forest: Forest, revision: Revision, reason: str, trees: Numbers) -> None:
        self._counts[revision, reason] += len(trees)
        names = self._trees.setdefault((revision, reason), [])
        names += tree_names(forest, trees[: _NAMED - len(names)]) if len(names) < _NAMED else []

    def warnings(self) -> Iterator[str]:
        for (revision, reason), count in self._counts.items():
            more = [f"and {count - _NAMED:,} more"] if count > _NAMED else []
            names = "; ".join(self._trees[revision, reason] + more)
            yield f"{revision} could not be applied in {count_of(count, 'tree')}, because {reason}: {names}."


def revise(draft: Draft, forest: Forest, query: Query, boundary: Numbers, failures: Failures) -> None:
    """Each revision in turn is applied to every match, but only once to the node of its first flag."""
    flagged, reviser = find_flagged(forest, query, boundary), _Reviser(draft)
    for revision in query.revisions:
        columns = np.stack([flagged[flag] for flag in revision.flags], axis=1)
        columns = columns[(columns >= 0).all(axis=1)]  # the others are of another branch of an OR
        columns = np.sort(columns, axis=1) if revision.function in _OF_SPANS else columns
        trees = forest.tree_of(columns[:, 0])
        failed: dict[str, list[int]] = {}
        reviser.done = set()
        for nodes, tree, top in zip(columns.tolist(), trees.tolist(), forest.tops[trees].tolist(), strict=True):
            try:
                reviser.apply(revision, nodes, top)
            except CannotRevise as error:
                failed.setdefault(str(error), []).append(tree)
        for reason, own in failed.items():
            failures.add(forest, revision, reason, np.unique(own))


class _Reviser:
    """`done` are the nodes that the present revision has had."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.done: set[int] = set()
        # As in CorpusSearch, a leaf that is added before a node takes over its flag.
        self._heirs: dict[int, int] = {}

    def apply(self, revision: Revision, matched: list[int], top: int) -> None:
        draft, (function, _, value) = self._draft, revision
        is_trace = function.startswith("trace")
        new = [node not in self.done for node in matched[: 1 + is_trace]]
        self.done.update(matched[: 1 + is_trace])
        if not any(new):
            return
        nodes = [self._heirs.get(node, node) for node in matched]
        if any([node, *draft.above(node)][-1] != top for node in nodes):
            raise CannotRevise("an earlier revision has deleted the node")
        if function.endswith("_label"):
            draft.relabel(nodes[0], _relabelled(function, draft.label(nodes[0]), value))
        elif function == "concat":
            draft.relabel(nodes[1], draft.label(nodes[1]) + (value or ":") + draft.label(nodes[0]))
        elif function == "add_internal_node":
            reshaping.add_internal_node(draft, nodes[0], nodes[1], value)
        elif function.startswith("add_leaf"):
            self._add_leaf(function, matched[0], value)
        elif is_trace or function == "co_index":
            index = f"-{next_index(draft.text(top))}"
            if is_trace and new[1]:
                self._add_leaf(function, matched[1], f"{value[:-1].rstrip()}{index})")
            for node in nodes[: new[0]] if is_trace else dict.fromkeys(nodes):
                draft.relabel(node, draft.label(node) + index)
        else:
            getattr(reshaping, function)(draft, *nodes)

    def _add_leaf(self, function: str, node: int, leaf: str) -> None:
        after = function.endswith("after")
        new = reshaping.add_leaf(self._draft, self._heirs.get(node, node), leaf, after=after)
        if not after:
            self._heirs[node] = new


def _relabelled(function: str, label: str, value: str) -> str:
    if function.endswith("crop_label"):
        if value not in label:
            raise CannotRevise(f"the label has no {value}")
        cropped = label[: label.index(value)] if function == "post_crop_label" else label[label.index(value) + 1 :]
        if not cropped:
            raise CannotRevise("nothing would be left of the label")
        return cropped
    return {"replace_label": value, "append_label": label + value, "prepend_label": value + label}[function]
