"""The numbers that tie a trace to its antecedent, in the text of a tree."""

import re

_OF_LABEL = re.compile(r"[-=](\d{1,9}) (?=\S)")
_OF_ANY = re.compile(r"((?:\([^\s()]*|(?<= )[*0][^\s()]*)[-=])(\d{1,9})(?=[\s)])")


def next_index(tree: str) -> int:
    return max((int(number) for _, number in _OF_ANY.findall(tree)), default=0) + 1


def in_order(tree: str) -> str:
    """The tree with its indices numbered from 1, in the order of their labels. One that no label has stays."""
    found = dict.fromkeys(_OF_LABEL.findall(tree))
    changes = {old: str(new) for new, old in enumerate(found, 1) if old != str(new)}
    return _OF_ANY.sub(lambda own: own[1] + changes.get(own[2], own[2]), tree) if changes else tree
