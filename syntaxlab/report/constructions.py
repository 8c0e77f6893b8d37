"""The report's part on named constructions."""

from typing import Any

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.names import GIVEN, STARTERS
from syntaxlab.report.embedding import downloads, figures
from syntaxlab.report.findings import listed
from syntaxlab.report.rates import at_the_ends, direction, evidence, finding, percent
from syntaxlab.stages.dependency.constructions.results import Constructions, save_rates


def constructions_part(found: Constructions) -> dict[str, Any]:
    """The values for constructions.html.jinja."""
    tables, sizes = save_rates(found), found.summary().to_dict("records")
    return {
        "all": [_construction(found[name], name) for name in found],
        "sizes": [row | {"title": found.definitions[row["context"]]["title"]} for row in sizes],
        "downloads": downloads(found.study, tables),
        "methods": _methods(found),
    }


def _construction(one: Constructions, name: str) -> dict[str, Any]:
    about, tables = one.definitions[name], (one.slopes(), one.shares(), one.frequencies(), one.parser_slopes())
    variant, agreement, results = about["variants"][0], one.agreement(), []
    for corpus, parsers in one.parsers.items():
        slopes, shares, frequencies, by_parser = (table[table.corpus == corpus] for table in tables)
        title = f"{about['title']}, in {corpus}" if len(one.study.params.corpora) > 1 else about["title"]
        headline, course, details = f"{title}: no token was found.", "", ""
        for slope in slopes.itertuples():
            share = f"the share of “{variant}”"
            headline, course, details = finding(slope, shares, title=title, variant=share, noun="token")
            often = at_the_ends(frequencies[frequencies.variant == variant], lambda row: _rounded(row.per_million))
            course += f" The tokens are {about['envelope']}."
            details += f" Its estimated frequency per million words is {often}."
        doubt = _disagreement(by_parser, slopes, parsers)
        how_far = _agreement(agreement[agreement.corpus == corpus]) if len(parsers) > 1 else ""
        if about["unreliable"] and GIVEN not in parsers and set(parsers) & set(STARTERS):
            doubt = f"{doubt} The starter parsers do not find this construction reliably.".strip()
        results.append({"headline": headline, "course": course, "details": f"{details} {how_far}", "doubt": doubt})
    parsed = any(GIVEN not in parsers for parsers in one.parsers.values())
    return about | {
        "name": name,
        "results": results,
        "reliability": about["reliability"] if parsed else "",
        "figures": figures(one.study, [f"09_{name}"], {}),
        "evidence": evidence(one.tokens[one.tokens.new], one.examples(), one.tree),
    }


def _rounded(number: float) -> str:
    """To two significant digits, which is all that a sample can give."""
    return f"{float(f'{number:.2g}'):,g}"


def _disagreement(by_parser: pd.DataFrame, slopes: pd.DataFrame, parsers: list[str]) -> str:
    """Each parser's verdict, unless all agree with the one that is reported."""
    verdicts = dict.fromkeys(parsers, "has no token") | {row.parser: direction(row) for row in by_parser.itertuples()}
    if len({*verdicts.values(), *map(direction, slopes.itertuples())}) == 1:
        return ""
    groups = pd.Series(list(verdicts)).groupby(list(verdicts.values()), sort=False)
    return f"The parsers disagree: it {listed(f'{verdict} with {listed(names)}' for verdict, names in groups)}."


def _agreement(periods: pd.DataFrame) -> str:
    if periods.empty:
        return ""
    overall = (periods.agreed * periods.tokens).sum() / periods.tokens.sum()
    text = f"The parsers all agree on {overall:.0f}% of the {count_of(periods.tokens.sum(), 'token')} that any finds."
    widest = periods.loc[(periods.highest - periods.lowest).idxmax()]
    if percent(widest.lowest) == percent(widest.highest):
        return text
    ends = f"{percent(widest.lowest)} to {percent(widest.highest)}"
    return f"{text} Their shares differ most in the period from {widest.period}, where they run from {ends}."


def _methods(found: Constructions) -> str:
    params, sizes = found.study.params, found.summary()
    text = [
        "Constructions were searched with requests in the language of Grew, in sentences of all lengths that passed "
        "the filters on their text. Where a construction needs a certain word, only sentences with it were parsed."
    ]
    if (sizes.candidates > sizes.parsed).any() and params.construction_sentences != "all":
        text.append(
            f"Of more than {params.construction_sentences:,} such sentences, that many were drawn at random, evenly "
            "from the periods, and frequencies were scaled to all the period's words."
        )
    for corpus, parsers in found.parsers.items():
        if GIVEN in parsers:
            text.append(f"In {corpus}, the tokens are those of its own trees.")
        else:
            most = "most of " if len(parsers) > 2 else "both " if len(parsers) == 2 else ""
            text.append(f"In {corpus}, a token counts if {most}{listed(parsers)} found it.")
    unit = "author, or without one by document" if params.cluster == "document" else params.cluster
    text.append(
        f"Each share has a logistic regression on the year, with jackknife errors clustered by {unit}. The intervals "
        "are not corrected for the number of constructions."
    )
    return " ".join(text)
