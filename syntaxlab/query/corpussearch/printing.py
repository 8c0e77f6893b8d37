"""The trees that CorpusSearch would print for a query's hits."""

import re
from typing import NamedTuple

import numpy as np

from syntaxlab.penn.editing import Draft
from syntaxlab.penn.forest import Forest, Numbers
from syntaxlab.penn.indices import in_order
from syntaxlab.penn.writing import Writer, read_again
from syntaxlab.query.corpussearch.hits import coding_strings
from syntaxlab.query.corpussearch.matching import Hits
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.query.corpussearch.revising import Failures, revise


class Printed(NamedTuple):
    """The `texts` of some trees, and for each the tree of the forest that it was made from."""

    trees: list[int]
    texts: list[str]


def printed(forest: Forest, query: Query, hits: Hits, failures: Failures) -> Printed:
    """Each tree with a hit, revised; with `nodes_only`, each hit. With codes or `copy_corpus`, every tree."""
    boundary, is_whole = hits.rows.boundary, query.copy_corpus or bool(query.columns)
    if not len(boundary) and not is_whole:
        return Printed([], [])
    draft, owners = Draft(forest), forest.tree_of(boundary)
    if query.columns:
        _code(draft, boundary.tolist(), coding_strings(forest, hits))
    elif query.revisions and len(boundary):
        revise(draft, forest, query, boundary, failures)
    if query.nodes_only and not is_whole:
        texts = [_alone(draft, node, top) for node, top in np.c_[boundary, forest.tops[owners]].tolist()]
        texts = _folded(texts, query.node, forest.file) if query.remove_nodes else texts
        return Printed(owners.tolist(), _laid_out(texts, forest.file))
    trees = np.arange(len(forest)) if is_whole else np.unique(owners)
    renumber = query.copy_corpus or any(revision.function == "co_index" for revision in query.revisions)
    return Printed(trees.tolist(), _whole(draft, forest, trees, renumber=renumber))


def reformatted(forest: Forest) -> Printed:
    return Printed(list(range(len(forest))), _whole(Draft(forest), forest, np.arange(len(forest)), renumber=True))


def without_hit(forest: Forest, hits: Hits) -> Numbers:
    return np.setdiff1d(np.arange(len(forest)), forest.tree_of(hits.rows.boundary))


def complement(forest: Forest, hits: Hits) -> Printed:
    trees = without_hit(forest, hits)
    return Printed(trees.tolist(), Writer(forest).texts(forest.tops[trees]))


def as_file(forest: Forest, found: Printed, *, comments: bool) -> str:
    """The trees one after the other, with the `comments` that stood round them."""
    texts = found.texts
    if comments and forest.comments:
        round_them = zip(map(forest.comments_of, found.trees), texts, strict=True)
        texts = ["\n".join(filter(None, (before, text, after))) for (before, after), text in round_them]
    return "\n\n".join([*texts, ""])


def _whole(draft: Draft, forest: Forest, trees: Numbers, *, renumber: bool) -> list[str]:
    tops = forest.tops[trees].tolist()
    before = list(map(draft.text, tops))
    texts = list(map(in_order, before)) if renumber else list(before)
    changed = [at for at, top in enumerate(tops) if top in draft.changed or texts[at] != before[at]]
    for at, text in zip(changed, _laid_out([texts[at] for at in changed], forest.file), strict=True):
        texts[at] = text
    return texts


def _laid_out(texts: list[str], file: str) -> list[str]:
    if not texts:
        return []
    forest = read_again(texts, name=f"The trees made from {file}")
    return Writer(forest).texts(forest.tops)


def _code(draft: Draft, nodes: list[int], strings: list[str]) -> None:
    for node, string in zip(nodes, strings, strict=True):
        if draft.label(node + 1).startswith("CODING") and draft.children(node + 1):
            draft.relabel(node + 2, string)  # its columns are in the new string
        else:
            draft.insert(node, 0, [draft.new(f"CODING-{draft.label(node)}", [draft.new(string)])])


def _alone(draft: Draft, node: int, top: int) -> str:
    """A hit as a tree of its own, with its sentence's METADATA and ID, and the nearest CODING above it."""
    if node == top and not draft.label(top):
        return draft.text(top)
    before, after = ([one for one in draft.children(top) if draft.label(one) == own] for own in ("METADATA", "ID"))
    eldest = (draft.children(above)[0] for above in draft.above(node))
    coding = [one for one in eldest if one != node and draft.label(one).startswith("CODING")][:1]
    return f"( {' '.join(map(draft.text, [*before, *coding, node, *after]))})"


def _folded(texts: list[str], boundary: Pattern, file: str) -> list[str]:
    """Within each hit, the phrases of a boundary's category give way to their first words. For IP-MAT, that is IP*."""
    kinds = [re.sub(r"(?<=.)-(?![^\[]*\]).*", "", one) for one in boundary.alternatives if not one.endswith("ROOT")]
    if not kinds:
        return texts
    forest = read_again(texts, name=f"The trees made from {file}")
    draft, parent = Draft(forest), forest.parent
    listed = Pattern("|".join(f"{kind.removesuffix('*')}*" for kind in kinds)).matches(forest.symbols)[forest.symbol]
    listed &= ~forest.is_word & (parent >= 0) & (parent[parent] >= 0) & ~forest.inside(forest.labelled("METADATA"))
    nodes = np.flatnonzero(listed)
    words = np.flatnonzero(forest.is_word)
    for node in nodes[~forest.inside(nodes)[parent[nodes]]].tolist():
        start = np.searchsorted(words, node)
        first = forest.text(words[start : start + 3][words[start : start + 3] < forest.end[node]])
        draft.take_out(node, 0, len(draft.children(node)))
        word = first[0] if first and first[0].startswith("RMV:") else f"RMV:{'_'.join(first)}..."
        draft.insert(node, 0, [draft.new(word)])
    return list(map(draft.text, forest.tops.tolist()))
