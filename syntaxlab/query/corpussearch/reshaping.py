"""The revisions that add, remove and move nodes. None changes the order of the words."""

from syntaxlab.penn.editing import Draft


class CannotRevise(Exception):
    """A revision does not fit the tree, and has changed nothing. The message says why."""


def add_leaf(draft: Draft, node: int, leaf: str, *, after: bool) -> int:
    """`leaf` is written like (TAG word). Returns the new node."""
    if draft.is_word(node):
        raise CannotRevise("the flag is on a word, and not on its tag")
    parent, place = _place(draft, node)
    tag, word = leaf[1:-1].split(maxsplit=1)
    new = draft.new(tag, [draft.new(word.strip())])
    draft.insert(parent, place + after, [new])
    return new


def add_internal_node(draft: Draft, first: int, last: int, label: str) -> None:
    """The new node begins with `first`, and ends with `last`, which may lie at the end of a sister."""
    parent, start = _place(draft, first)
    while (own := _place(draft, last))[0] != parent:
        if draft.children(own[0])[-1] != last:
            raise CannotRevise("the new node would cross another")
        last = own[0]
    start, stop = sorted((start, own[1]))
    draft.insert(parent, start, [draft.new(label, draft.take_out(parent, start, stop + 1))])


def delete_node(draft: Draft, node: int) -> None:
    if not draft.is_phrase(node):
        raise CannotRevise("the node is a leaf, which delete_leaf removes")
    parent, place = _place(draft, node)
    draft.take_out(parent, place, place + 1)
    draft.insert(parent, place, draft.take_out(node, 0, len(draft.children(node))))


def delete_leaf(draft: Draft, node: int) -> None:
    node = draft.parent(node) if draft.is_word(node) else node
    if draft.is_phrase(node):
        raise CannotRevise("the node is a phrase, which delete_subtree removes")
    _take_out(draft, node)


def delete_subtree(draft: Draft, node: int) -> None:
    if not draft.is_phrase(node):
        raise CannotRevise("the node is a leaf, which delete_leaf removes")
    _take_out(draft, node)


def move_up_node(draft: Draft, node: int) -> None:
    move_up_nodes(draft, node, node)


def move_up_nodes(draft: Draft, first: int, last: int) -> None:
    parent, start, stop = _sisters(draft, first, last)
    is_first, is_last = start == 0, stop == len(draft.children(parent)) - 1
    if is_first == is_last:
        raise CannotRevise("its parent would be left empty" if is_first else "it is not at an edge of its parent")
    grandparent, place = _place(draft, parent)
    draft.insert(grandparent, place + is_last, draft.take_out(parent, start, stop + 1))


def extend_span(draft: Draft, phrase: int, sister: int) -> None:
    _check_phrase(draft, phrase)
    parent, start, stop = _sisters(draft, phrase, sister)
    if draft.children(parent)[start] == phrase:
        draft.insert(phrase, len(draft.children(phrase)), draft.take_out(parent, start + 1, stop + 1))
    else:
        draft.insert(phrase, 0, draft.take_out(parent, start, stop))


def make_daughter(draft: Draft, phrase: int, node: int) -> None:
    move_to(draft, node, phrase)


def move_to(draft: Draft, node: int, phrase: int) -> None:
    """The node must be beside the phrase, or at the edge of one of its children."""
    _check_phrase(draft, phrase)
    if draft.parent(node) == phrase:
        return
    for edge, step in ((0, -1), (-1, 1)):  # it moves to the left, or to the right
        for outer in _ending_with(draft, node, edge):
            parent, place = _place(draft, outer)
            beside = draft.children(parent)[place + step : place + step + 1] if place + step >= 0 else []
            if parent == phrase:
                draft.insert(phrase, place + (step > 0), _take_out(draft, node))
                return
            if beside and beside[0] in _ending_with(draft, phrase, -1 - edge):
                draft.insert(phrase, 0 if step > 0 else len(draft.children(phrase)), _take_out(draft, node))
                return
    raise CannotRevise("that would change the order of the words")


def _ending_with(draft: Draft, node: int, edge: int) -> list[int]:
    """The node, and those above it that begin with it (edge 0) or end with it (-1), short of the outermost."""
    found = [node] if draft.parent(node) >= 0 else []
    for above in draft.above(node):
        if draft.parent(above) < 0 or draft.children(above)[edge] != found[-1]:
            break
        found.append(above)
    return found


def _take_out(draft: Draft, node: int) -> list[int]:
    parent, place = _place(draft, node)
    if len(draft.children(parent)) == 1:
        raise CannotRevise("its parent would be left empty")
    return draft.take_out(parent, place, place + 1)


def _check_phrase(draft: Draft, node: int) -> None:
    if not draft.is_phrase(node):
        raise CannotRevise("a leaf cannot take children")


def _place(draft: Draft, node: int) -> tuple[int, int]:
    """Its parent, and its place among that one's children."""
    parent = draft.parent(node)
    if parent < 0:
        raise CannotRevise("that would reach beyond the outermost bracket")
    return parent, draft.children(parent).index(node)


def _sisters(draft: Draft, one: int, other: int) -> tuple[int, int, int]:
    """Their parent, and their places in order."""
    (parent, start), (second, stop) = _place(draft, one), _place(draft, other)
    if parent != second:
        raise CannotRevise("the two nodes are not sisters")
    return parent, min(start, stop), max(start, stop)
