"""Hints about the labels and words that a query names and a corpus lacks."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from syntaxlab.penn.forest import Symbols
from syntaxlab.query.corpussearch.model import Query

_QUOTES = "\"'“”„‘’«»"


def hints(query: Query, tables: Iterable[Symbols]) -> list[str]:
    """A sentence for each pattern that matches nothing in the corpus, with the nearest thing that would."""
    texts = sorted({text for symbols in {id(own): own for own in tables}.values() for text in symbols.texts})
    calls = [call for call in query._calls() if call.function not in ("inID", "column")]
    patterns = dict.fromkeys([query.node, *(one.pattern for call in calls for one in call.arguments)])
    found = []
    for pattern in (one for one in patterns if not one.has_root and not one.among(texts).any()):
        bare, cure = re.sub(f"(?<!\\w)[{_QUOTES}]|[{_QUOTES}](?!\\w)", "", pattern.text), ""
        if bare and bare != pattern.text:
            cure = f" CorpusSearch takes no quotation marks: write {bare}."
        elif "’" in bare:
            cure = f" Write the apostrophe straight: {bare.replace('’', chr(39))}."
        elif near := process.extractOne(
            bare.strip("*"), texts, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=70
        ):
            cure = f" Did you mean {near[0]}?" + (" Capitals matter." if near[1] == 100 else "")
        found.append(f"The corpus has no label or word {pattern.text}.{cure}")
    return found
