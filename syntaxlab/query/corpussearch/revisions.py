"""Reading the revisions of a query file, and tying their flags to its arguments."""

import re
from dataclasses import replace
from itertools import accumulate

from syntaxlab.errors import suggest
from syntaxlab.query.corpussearch.model import Argument, Call, Expression, Logic, Revision, calls
from syntaxlab.query.corpussearch.syntax import Text

_LABEL, _LEAF = "NP-SBJ", "(NP-SBJ *pro*)"
#: For each revision function, how many flags it needs, and an example of its value.
_FUNCTIONS = {
    **dict.fromkeys(("replace_label", "append_label", "prepend_label"), (1, _LABEL)),
    **dict.fromkeys(("pre_crop_label", "post_crop_label"), (1, "-")),
    **dict.fromkeys(("add_leaf_before", "add_leaf_after"), (1, _LEAF)),
    **dict.fromkeys(("trace_before", "trace_after"), (2, "(NP-SBJ *T*)")),
    **dict.fromkeys(("delete_leaf", "delete_node", "delete_subtree", "move_up_node"), (1, "")),
    **dict.fromkeys(("move_up_nodes", "move_to", "make_daughter", "extend_span", "co_index", "concat"), (2, "")),
    "add_internal_node": (2, _LABEL),
}


def read_revisions(text: Text, expression: Expression | None) -> tuple[Revision, ...]:
    known = {flag for call in calls(expression, negated=False) for one in call.arguments for flag in one.flags}
    revisions = []
    for found in text.revisions():
        function, flags, value = found[1], [*map(int, re.findall(r"\d{1,9}", found[2]))], " ".join(found[3].split())
        if function not in _FUNCTIONS:
            raise text.error(found.start(), f'there is no revision "{function}". {suggest(function, _FUNCTIONS)}')
        needed, example = _FUNCTIONS[function]
        flags = (flags * 2 if function == "add_internal_node" else flags)[:needed]
        usage = f"Write it like {Revision(function, (1, 2)[:needed], '')}: {example}".rstrip()
        if len(flags) < needed:
            raise text.error(found.start(2), f"{function} lacks a flag. {usage}")
        if lacking := [flag for flag in flags if flag not in known]:
            cure = f"Write it before an argument outside NOT, as in {{{lacking[0]}}}NP."
            raise text.error(found.start(2), f"no node of the query has the flag {{{lacking[0]}}}. {cure}")
        if (example or function == "concat") and not _is_fit(function, value, example):
            raise text.error(found.start(3), f"the value of {function} cannot stand in a tree. {usage}")
        revisions.append(Revision(function, tuple(flags), value))
    return tuple(revisions)


def _is_fit(function: str, value: str, example: str) -> bool:
    """A label may close its bracket and open another, as in `can) (NEG not`, which splits a word."""
    if example.startswith("("):
        if not re.fullmatch(r"\( ?[^\s()]+ .*\S ?\)", value):
            return False
        value = value[1:-1]
    depths = [0, *accumulate({"(": 1, ")": -1}.get(letter, 0) for letter in value)]
    return min(depths) >= -1 and depths[-1] == 0 and (bool(value) or function in ("append_label", "concat"))


def with_flags_in_each_branch(expression: Expression) -> Expression:
    """A flag in one branch of an OR holds for the others: for the same argument, or else the one in its place."""
    if isinstance(expression, Call) or expression.operator == "NOT":
        return expression
    parts = tuple(map(with_flags_in_each_branch, expression.parts))
    if expression.operator == "OR":
        places = [(at, one) for part in parts for at, one in enumerate(_places(part)) if one.flags]
        parts = tuple(_flagged(part, places) for part in parts)
    return Logic(expression.operator, parts)


def _places(branch: Expression) -> list[Argument]:
    """Each call has two places."""
    return [one for call in calls(branch, negated=False) for one in (call.x, call.y or call.extra or call.x)]


def _flagged(branch: Expression, places: list[tuple[int, Argument]]) -> Expression:
    for at, model in places:
        own = _places(branch)
        if own and not any(set(model.flags) & set(one.flags) for one in own):
            same = [one for one in own if one.key == model.key]
            if same or not own[at % len(own)].flags:
                old = same[0] if same else own[at % len(own)]
                branch = _replaced(branch, old, replace(old, flags=old.flags + model.flags))
    return branch


def _replaced(expression: Expression, old: Argument, new: Argument) -> Expression:
    if isinstance(expression, Logic):
        return Logic(expression.operator, tuple(_replaced(part, old, new) for part in expression.parts))
    x, y, extra = (new if one is old else one for one in (expression.x, expression.y, expression.extra))
    return replace(expression, x=x or old, y=y, extra=extra)
