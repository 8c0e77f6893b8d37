"""Refusing queries that need empty categories or function tags which a parser's trees lack."""

import re
from collections.abc import Collection

from syntaxlab.errors import UserError
from syntaxlab.penn.forest import Forest
from syntaxlab.penn.marks import kept_tags
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.patterns import Pattern


def check_answerable(query: Query, forest: Forest) -> list[str]:
    """Refuse a query that needs what a parser's trees lack. Returns warnings on lists that need it only in part."""
    kept = kept_tags(forest)
    return [] if kept is None else check_labels(query, kept, forest.file)


def check_labels(query: Query, kept: Collection[str], trees: str) -> list[str]:
    def refuse(what: str, lack: str) -> UserError:
        cure = "train with that tag under function_tags" if "function tag" in lack else "leave that condition out"
        return UserError(
            f"The query {query.name} cannot be answered from {trees}: {what} needs {lack}, which trees from a "
            "parser, or prepared for one, do not have. "
            f"Their function tags are: {', '.join(sorted(kept)) or 'none'}. "
            f"Search the original treebank, or {cure}."
        )

    warnings, patterns = [], [query.node]
    for call in query._calls():
        if call.function in ("sameIndex", "iDomsViaTrace"):
            raise refuse(call.function, "traces and indices")
        patterns += [one.pattern for one in call.arguments if call.function not in ("inID", "column")]
    for pattern in dict.fromkeys(patterns):
        lacks = {one: lack for one in pattern.alternatives if (lack := _lack(one, kept))}
        if len(lacks) == len(set(pattern.alternatives)):
            raise refuse(pattern.text, next(iter(lacks.values())))
        warnings += [f"{one} matches nothing in parsed trees: it needs {lack}." for one, lack in lacks.items()]
    return warnings


def _lack(alternative: str, kept: Collection[str]) -> str:
    if re.match(r"\\\*|\\?0$|\[\\?\*\]", alternative):
        return "empty categories"
    if re.search(r"[A-Z*][-=](#|\d|\[\d|\\d)", alternative):
        return "indices"
    if not re.fullmatch(r"[A-Z*.\[][A-Z0-9*.$#+\[\]_-]*", alternative):  # a word
        return ""
    if "+" in alternative:
        return "complex tags"
    if re.fullmatch(r"MD0\*?|[A-Z]+[2-9][1-9]", alternative):
        return "numbered tags"
    for tag in re.split(r"-(?![^\[]*\])", alternative)[1:]:
        if tag and not Pattern(tag).among(list(kept)).any():
            return f"the function tag {tag.rstrip('.*') or tag}"
    return ""
