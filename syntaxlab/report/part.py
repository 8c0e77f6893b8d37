"""What each kind of analysis gives to the report."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from syntaxlab.names import GIVEN
from syntaxlab.report.findings import Finding


class Table(NamedTuple):
    caption: str
    head: list[str]
    rows: list[list[str]]


@dataclass(frozen=True, kw_only=True)
class Card:
    """The findings on one subject with their evidence. `examples` and `more` are HTML; `sources` are queries."""

    anchor: str
    title: str
    about: str = ""
    findings: list[Finding]
    figures: list[dict[str, Any]]
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    caution: str = ""
    examples: list[str]
    more: list[str] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Part:
    """`names` are its corpora. `values` are for the part's own template."""

    names: list[str]
    about: list[str]
    findings: list[Finding]
    cards: list[Card]
    warnings: list[str]
    confounds: list[dict[str, str]]
    comparisons: list[dict[str, str]]
    downloads: list[tuple[str, ...]]
    methods: str
    values: dict[str, Any]


def on_parsers(parsers: dict[str, list[str]]) -> list[str]:
    notes = []
    if any(len(names) == 1 and GIVEN not in names for names in parsers.values()):
        notes.append("With one parser, a trend may be that parser's mistake.")
    if any(name.startswith("starter-") for names in parsers.values() for name in names):
        notes.append(
            "The starter parsers are small, and learnt from the same data. Confirm a finding with stronger parsers "
            "before you publish it."
        )
    return notes
