"""The report's part on named constructions."""

from dataclasses import replace

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.names import GIVEN, STARTERS
from syntaxlab.report.embedding import downloads, figures
from syntaxlab.report.findings import (
    UNTOLD,
    Check,
    Finding,
    anchor_of,
    comparisons,
    confound_rows,
    direction,
    listed,
    rounded,
)
from syntaxlab.report.part import Card, Part, on_parsers
from syntaxlab.report.rates import at_the_ends, lines_of, percent, rate_finding
from syntaxlab.stages.dependency.constructions.results import Constructions, save_rates
from syntaxlab.views.tokens import hit_html


def constructions_part(found: Constructions) -> Part:
    tables, sizes, differences = save_rates(found), found.summary(), found.pooled.differences
    titles = {name: about["title"] for name, about in found.definitions.items()}
    by_parser = found.parser_trends()
    cards = [_card(found, name, by_parser[by_parser.context == name]) for name in found]
    words = sizes.groupby("corpus", sort=False).agg(words=("words", "max"), count=("context", "size"))
    return Part(
        names=found.corpora,
        about=[
            f"{count_of(row.count, 'construction')} {'was' if row.count == 1 else 'were'} counted in {row.Index}, "
            f"which has {count_of(row.words, 'word')}."
            for row in words.itertuples()
        ],
        findings=[finding for card in cards for finding in card.findings],
        cards=cards,
        warnings=on_parsers({name: own for name, own in found.parsers.items() if GIVEN not in own}),
        confounds=confound_rows(found.pooled.confounds),
        comparisons=comparisons(
            differences, differences.context.map(titles).fillna(""), ["log-odds"] * len(differences)
        ),
        downloads=downloads(found.study, tables),
        methods=_methods(found),
        values={"sizes": sizes.assign(title=sizes.context.map(titles)).to_dict("records")},
    )


def _card(found: Constructions, name: str, by_parser: pd.DataFrame) -> Card:
    one, about = found[name], found.definitions[name]
    parsed = any(GIVEN not in parsers for parsers in one.parsers.values())
    return Card(
        anchor=anchor_of("construction", name),
        title=about["title"],
        about=f"{about['definition']} The tokens are {about['envelope']}.",
        findings=[_finding(found, one, corpus, by_parser[by_parser.corpus == corpus]) for corpus in one.corpora],
        figures=figures(one.study, [f"09_{name}"], {}),
        notes=[about["reliability"]] if parsed else [],
        caution=" ".join(about["traps"]),
        examples=[hit_html(one.tree(hit), hit) for hit in one.examples()],
        more=[lines_of(one.tokens[one.tokens.new])],
        sources={"Its file, with the requests": about["text"]},
    )


def _finding(found: Constructions, one: Constructions, corpus: str, by_parser: pd.DataFrame) -> Finding:
    """`one` is a single construction of those `found`, which are tested together."""
    ((name, about),), parsers, rows = one.definitions.items(), one.parsers[corpus], found.pooled.findings
    rows, variant, anchor = (
        rows[(rows.corpus == corpus) & (rows.context == name)],
        about["variants"][0],
        anchor_of("construction", name),
    )
    title = f"{about['title']}, in {corpus}" if len(one.study.params.corpora) > 1 else about["title"]
    finding = Finding(kind=UNTOLD, headline=f"{title}: no token was found.", gist="", anchor=anchor)
    shares, frequencies, agreement = (
        own[own.corpus == corpus] for own in (one.shares(), one.frequencies(), one.agreement())
    )
    for row in rows.itertuples():
        finding = rate_finding(
            found, row, shares, subject=f"{title}: the share of “{variant}”", noun="token", anchor=anchor
        )
        often = at_the_ends(frequencies[frequencies.variant == variant], lambda period: rounded(period.per_million))
        finding.details.append(f"Its estimated frequency per million words is {often}.")
    doubts = [_disagreement(by_parser, rows, parsers)]
    if len(parsers) > 1 and len(agreement):
        finding.checks.append(Check("Parsers", not doubts[0], _agreement(agreement)))
    if about["unreliable"] and GIVEN not in parsers and set(parsers) & set(STARTERS):
        doubts.append("The starter parsers do not find this construction reliably.")
    return replace(finding, doubt=" ".join(filter(None, doubts)))


def _disagreement(by_parser: pd.DataFrame, slopes: pd.DataFrame, parsers: list[str]) -> str:
    """Each parser's verdict, unless all agree with the one that is reported."""
    verdicts = dict.fromkeys(parsers, "has no token") | {row.parser: direction(row) for row in by_parser.itertuples()}
    if len({*verdicts.values(), *map(direction, slopes.itertuples())}) == 1:
        return ""
    groups = pd.Series(list(verdicts)).groupby(list(verdicts.values()), sort=False)
    return f"The parsers disagree: it {listed(f'{verdict} with {listed(names)}' for verdict, names in groups)}."


def _agreement(periods: pd.DataFrame) -> str:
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
    return " ".join(text)
