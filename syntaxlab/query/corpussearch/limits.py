"""Refusing queries that need empty categories or function tags which a parser's trees lack."""

import re

from syntaxlab.errors import UserError
from syntaxlab.penn.empties import TRACE
from syntaxlab.penn.forest import Forest
from syntaxlab.penn.marks import Contents, contents_of
from syntaxlab.query.corpussearch.model import Query
from syntaxlab.query.corpussearch.patterns import Pattern

_EMPTY, _INDICES = "empty categories", "indices"
_WH_ONLY = "In parsed trees only wh-phrases and their traces, *T*, have indices."


def check_answerable(query: Query, forest: Forest) -> list[str]:
    """Refuse a query that needs what a parser's trees lack. Returns warnings on lists that need it only in part."""
    kept = contents_of(forest)
    return [] if kept is None else check_labels(query, kept, forest.file)


def check_labels(query: Query, kept: Contents, trees: str) -> list[str]:
    def refuse(what: str, lack: str) -> UserError:
        cure, empty = "leave that condition out", ", ".join(sorted(kept.empty_categories))
        if "function tag" in lack:
            cure = "train with that tag under function_tags"
        elif not empty and (_EMPTY in lack or _INDICES in lack):
            cure += ", or train a model with_empty_categories, which has empty subjects, 0 and wh-traces"
        return UserError(
            f"The query {query.name} cannot be answered from {trees}: {what} needs {lack}, which trees from a "
            "parser, or prepared for one, do not have. "
            f"Their function tags are: {', '.join(sorted(kept.function_tags)) or 'none'}. "
            f"{f'Their empty categories are: {empty}. ' if empty else ''}"
            f"Search the original treebank, or {cure}."
        )

    warnings, patterns = [], [query.node]
    for call in query._calls():
        if call.function in ("sameIndex", "iDomsViaTrace"):
            if TRACE not in kept.empty_categories:
                raise refuse(call.function, "traces and indices")
            if call.function == "sameIndex" and not any(_may_be_wh(one.pattern) for one in call.arguments):
                raise refuse(call.function, "indices other than those of wh-movement")
            warnings.append(_WH_ONLY)
        patterns += [one.pattern for one in call.arguments if call.function not in ("inID", "column")]
    for pattern in dict.fromkeys(patterns):
        lacks = {one: lack for one in pattern.alternatives if (lack := _lack(one, kept))}
        if len(lacks) == len(set(pattern.alternatives)):
            raise refuse(pattern.text, next(iter(lacks.values())))
        warnings += [f"{one} matches nothing in parsed trees: it needs {lack}." for one, lack in lacks.items()]
        if any(one.startswith("\\*") for one in pattern.alternatives) and pattern.among(["*ICH*-1"]).any():
            warnings.append(f"{pattern.text} finds fewer traces in parsed trees, which have no *ICH*.")
    return list(dict.fromkeys(warnings))


def _may_be_wh(pattern: Pattern) -> bool:
    return any(one.startswith("W") for one in pattern.alternatives) or any(pattern.among(["WNP-1", f"{TRACE}-1"]))


def _lack(alternative: str, kept: Contents) -> str:
    if re.match(r"\\\*|\\?0$|\[\\?\*\]", alternative):
        if not kept.empty_categories:
            return _EMPTY
        leaves = [*kept.empty_categories, *(f"{TRACE}-{n}" for n in range(1, 10) if TRACE in kept.empty_categories)]
        return "" if Pattern(alternative).among(leaves).any() else f"other {_EMPTY} or {_INDICES}"
    if index := re.search(r"(?<=[A-Z*])[-=](#|\d|\[\d|\\d)", alternative):
        if TRACE not in kept.empty_categories:
            return _INDICES
        if index[0].startswith("=") or not alternative.startswith("W"):
            return f"{_INDICES} other than those of wh-movement"
        alternative = alternative[: index.start()]
    if not re.fullmatch(r"[A-Z*.\[][A-Z0-9*.$#+\[\]_-]*", alternative):  # a word
        return ""
    if "+" in alternative:
        return "complex tags"
    if re.fullmatch(r"MD0\*?|[A-Z]+[2-9][1-9]", alternative):
        return "numbered tags"
    for tag in re.split(r"-(?![^\[]*\])", alternative)[1:]:
        if tag and not Pattern(tag).among(list(kept.function_tags)).any():
            return f"the function tag {tag.rstrip('.*') or tag}"
    return ""
