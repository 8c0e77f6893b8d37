"""Warnings about a query that may not mean what it seems to, or on which CorpusSearch gives another answer."""

import re
from collections import Counter
from collections.abc import Iterator

from syntaxlab.query.corpussearch.model import Argument, Call, Expression, Logic, Query, Variable, calls, conjuncts
from syntaxlab.query.corpussearch.patterns import Pattern

#: A place in the query's text, and what is doubtful there.
Doubt = tuple[int, str]

_DIFFERS = "This differs from CorpusSearch, "


def doubts(query: Query) -> Iterator[Doubt]:
    for expression in query._expressions():
        yield from _of_logic(expression, query)
        for call in calls(expression):
            yield from _of_call(call)
            for one in call.arguments:
                yield from ((one.at, problem) for problem in of_pattern(one.pattern))
                if call.function not in ("inID", "column") and _is_ignored(one, query):
                    cure = "Set `ignore_nodes: null` to find it."
                    yield one.at, f"{one.written} is on the ignore list, and matches nothing. {cure}"


def of_pattern(pattern: Pattern) -> Iterator[str]:
    plain = re.sub(r"\\.", "_", pattern.text)
    if re.search(r"(?<!\[\*)\]\*", plain):
        yield "after ], a * repeats the letters in the brackets. For any ending, write [ab]|[ab].*"
    if "." in pattern.alternatives:
        yield r"a . alone matches every label or word of one character. For a full stop, write \."
    if "#" in plain:
        yield f"# stands for digits here. {_DIFFERS}in which it matches none."
    if re.search(r"\[[^\]]*\w-\w[^\]]*\]", plain):
        yield f"a range such as [a-z] covers all between its ends here. {_DIFFERS}which knows no ranges."
    for word in pattern.alternatives:
        if re.fullmatch(r"[a-z]+(_[a-z]+)+", word):
            yield f"{word} is searched for as a word. If it names a definition, add it, or `define:`."


def _is_ignored(argument: Argument, query: Query) -> bool:
    texts = [one.replace("\\", "") for one in argument.pattern.alternatives]
    return query.ignore_nodes is not None and bool(query.ignore_nodes.among(texts).all())


def _of_call(call: Call) -> Iterator[Doubt]:
    x, y = call.x, call.y
    if y and y.variable.twin:
        yield y.at, f"this is taken for a second node. In other calls, {x.written} is the first."
    elif y and y.key == x.key:
        cure = f"Write [1]{x.written} and [2]{y.written}."
        yield y.at, f"both arguments are the node of an earlier call, so this call never holds. {cure}"
    if y and y.negated and call.function == "Precedes":
        yield y.at, f"this holds if no {y.written} follows within the boundary. {_DIFFERS}which finds nothing."


def _of_logic(expression: Expression, query: Query, outer: frozenset[Variable] = frozenset()) -> Iterator[Doubt]:
    """`outer` are the nodes of the calls to which the expression is joined."""
    parts = list(conjuncts(expression))
    own = [one for part in parts if isinstance(part, Call) for one in part.shared]
    yield from _of_negations(own, coding=bool(query.columns))
    uses = Counter(key for part in parts for key in _keys(part)) + Counter(outer)
    for place, part in enumerate(parts):
        at, others = next(calls(part)).x.at, {key for key in _keys(part) if uses[key] > 1}
        if isinstance(part, Call):
            is_first = not outer and (place == 0 or not others)
            if part.function == "sameIndex" and is_first and not query.node.has_root:
                yield at, f"a pair that no boundary node holds is no hit here. {_DIFFERS}which counts it."
        elif part.operator == "NOT":
            named = [one for call in calls(part) for one in call.shared if one.key in uses]
            if not all(query.node.among(one.pattern.alternatives).all() for one in named):
                yield at, "NOT asks about the whole boundary, and not about the nodes of other calls. For those, use !."
            yield from _of_logic(part.parts[0], query)
        else:
            if len({frozenset(others & _keys(branch)) for branch in part.parts}) > 1:
                problem = "the branches of this OR share different arguments with the calls beside it, and all count."
                yield at, f"{problem} {_DIFFERS}which loses some."
            for branch in part.parts:
                yield from _of_logic(branch, query, frozenset(others))


def _of_negations(arguments: list[Argument], *, coding: bool) -> Iterator[Doubt]:
    plain, seen = {one.variable for one in arguments if not one.negated}, set()
    for one in (one for one in arguments if one.negated):
        if one.key in seen:
            cure = f"If they are to be tested apart, write ![1]{one.written} and ![2]{one.written}."
            yield one.at, f"each !{one.written} stands for one and the same node, as in CorpusSearch. {cure}"
        elif coding and one.variable in plain:
            problem = f"!{one.written} and {one.written} are two nodes here."
            yield one.at, f"{problem} {_DIFFERS}in whose coding queries such a condition never holds."
        seen.add(one.key)


def _keys(expression: Expression) -> set[Variable]:
    if isinstance(expression, Logic) and expression.operator == "NOT":
        return set()
    return {one.key for call in calls(expression, negated=False) for one in call.shared}
