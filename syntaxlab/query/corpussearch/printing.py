"""The trees that CorpusSearch would print for a query's hits."""

from collections.abc import Iterator, Mapping
from itertools import count

import numpy as np

from syntaxlab.penn.bracketing import category
from syntaxlab.penn.forest import Forest, Numbers
from syntaxlab.penn.trees import ABOUT, Node, PennTree
from syntaxlab.query.corpussearch.model import Query


def printed(forest: Forest, query: Query, boundary: Numbers, codes: list[str] | None = None) -> Iterator[PennTree]:
    """Each tree with a hit; with `nodes_only`, each hit. For a coding query, every tree, with its `codes`."""
    owners = forest.tree_of(boundary)
    for index in range(len(forest)) if query.columns else np.unique(owners).tolist():
        tree, own = forest.tree(index), slice(*np.searchsorted(owners, [index, index + 1]))
        nodes = (boundary[own] - forest.tops[index]).tolist()
        if query.columns:
            coded = _coded(tree.top, dict(zip(nodes, (codes or [])[own], strict=True)), count())
            yield PennTree(coded, tree.place)
        elif not query.nodes_only:
            yield PennTree(tree.top, tree.place)
        else:
            about = [child for child in tree.top.children if isinstance(child, Node) and child.label in ABOUT]
            for node in map(forest.node, boundary[own]):
                node = _pruned(node, category(node.label)) if query.remove_nodes else node
                before, after = ([one for one in about if one.label == label] for label in ("METADATA", "ID"))
                yield PennTree(node if not node.label else Node("", (*before, node, *after)), tree.place)


def complement(forest: Forest, boundary: Numbers) -> Iterator[PennTree]:
    return map(forest.tree, np.setdiff1d(np.arange(len(forest)), forest.tree_of(boundary)).tolist())


def _coded(node: Node, codes: Mapping[int, str], numbers: Iterator[int]) -> Node:
    number = next(numbers)
    children: list[Node | str] = [Node(f"CODING-{node.label}", (codes[number],))] if number in codes else []
    for child in node.children:
        if isinstance(child, str):
            next(numbers)
        children.append(child if isinstance(child, str) else _coded(child, codes, numbers))
    if number in codes and isinstance(children[1], Node) and children[1].label.startswith("CODING"):
        del children[1]  # its columns are in the new string
    return Node(node.label, tuple(children))


def _pruned(node: Node, kind: str) -> Node:
    """Embedded phrases of the boundary's own category give way to their first words."""

    def child_of(child: Node | str) -> Node | str:
        if isinstance(child, str) or child.word is not None:
            return child
        if category(child.label) != kind:
            return _pruned(child, kind)
        words = [one.word for one in child.walk() if one.word]
        return Node(child.label, (f"RMV:{'_'.join(words[:3])}...",))

    return Node(node.label, tuple(map(child_of, node.children)))
