"""The report of a search: how a variant's rate changed, and how far that can be trusted."""

from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab import __version__
from syntaxlab.errors import count_of
from syntaxlab.report.embedding import downloads, figures, render
from syntaxlab.report.rates import evidence, finding
from syntaxlab.stages.constituency.contexts import contexts_of
from syntaxlab.stages.constituency.counting import BOOKS, Counts, parser_scores, save_rates
from syntaxlab.stages.constituency.files import section_of

_VERDICTS = {
    "constant": "change at the same rate",
    "different": "change at different rates",
    "inconclusive": "may or may not change at the same rate: the test is inconclusive",
}


def write_search_report(counts: Counts) -> Path:
    """Write report.html, with the figures that notebooks 13 and 14 have saved. Returns its path.

    In a study that also has `corpora`, whose report has that name, it is search-report.html.
    """
    study, section, tables = counts.study, section_of(counts.study), save_rates(counts)
    slopes, tests, shares = tables["slopes"], tables["constant_rate"], tables["shares"]
    corpora, variant = [], section.variant

    for corpus in counts.corpora:
        tokens, own = counts.tokens[counts.tokens.corpus == corpus], shares[shares.corpus == corpus]
        corpora.append(
            {
                "name": "The parsed books" if corpus == BOOKS else "The treebank",
                "parsed": corpus == BOOKS,
                "about": _about(tokens),
                "findings": [
                    finding(row, own[own.context == row.context], title=row.context, variant=variant, noun="clause")
                    for row in slopes[slopes.corpus == corpus].itertuples()
                ],
                "tests": [_test(row) for row in tests[tests.corpus == corpus].itertuples()],
                "figures": figures(study, [f"14_rates_{corpus.lower()}"], {}),
                "evidence": evidence(tokens, _examples(tokens), counts.tree),
            }
        )
    scores = parser_scores(counts) if BOOKS in counts.corpora else []
    queries = {query.name: query.text for own in contexts_of(study).values() for query in own}
    values = {
        "section": section,
        "corpora": corpora,
        "figures": figures(study, ["14_constant_rate", *(["14_corrected_rates"] if section.corrected else [])], {}),
        "scores": scores,
        "score_figures": figures(study, ["13_query_scores"], {}) if scores else [],
        "summary": tables["hit_counts"].to_dict("records"),
        "queries": queries,
        "downloads": downloads(study, list(tables)),
        "version": __version__,
        "from_pceec2": "helsinki_period" in counts.hits,
    }
    name = "search-report.html" if study.params.corpora else "report.html"
    return render("searching.html.jinja", study.folder / name, values)


def _about(tokens: pd.DataFrame) -> str:
    if tokens.empty:
        return "No hit with a year counts."
    texts, years = count_of(tokens.text.nunique(), "text"), f"{tokens.year.min()} to {tokens.year.max()}"
    return f"{count_of(len(tokens), 'clause')} from {texts}, dated {years}."


def _test(row: Any) -> str:
    details = "" if row.reason else f" Their slopes differ by {row.difference:.2f} ({row.low:.2f} to {row.high:.2f})."
    return f"{row.context} and {row.other} {_VERDICTS[row.verdict]}.{details}"


def _examples(tokens: pd.DataFrame) -> list[pd.Series]:
    """A clause of about seven words for each variant of the first context."""
    own = tokens[tokens.context == next(iter(tokens.context), "")]
    own = own.iloc[(own.stop - own.start - 7).abs().argsort(kind="stable")]
    return [hit for _, hit in own.drop_duplicates("variant").sort_values("variant", ascending=False).iterrows()]
