"""Putting the report together from a run folder."""

from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.names import FILTERS, GIVEN, TOO_LONG
from syntaxlab.report.constructions import constructions_part
from syntaxlab.report.embedding import downloads, figures, render
from syntaxlab.report.findings import Finding, differences, findings_of, listed, overview, signed
from syntaxlab.report.meanings import CHANGES, DEFINITIONS
from syntaxlab.report.methods import methods_of
from syntaxlab.stages.dependency.constructions.results import Constructions
from syntaxlab.stages.dependency.results import Results
from syntaxlab.stages.dependency.summary import Summary
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.views.style import metric_label
from syntaxlab.views.trees import example_html

_LEADING = 5  # findings of each corpus that are shown at once
_ILLUSTRATED = 2  # and that get a figure and examples
_FATES = {
    "undrawn": "Not drawn for the sample",
    "invalid": "Drawn, but without a valid tree from every parser",
    "measured": "Measured",
    "all": "All sentences",
}
_CAPTIONS = {
    "07_false_alarms": "The two tests on this very corpus, with its dates shuffled. Every trend found here is false.",
    "07_shapes": "A verdict of rise or fall can hide a step or a turn.",
    "07_causes": "The change in mean dependency distance, split by relation into frequency and length.",
    "06_comparison_by_metric": "Where the corpora change alike, and where they do not.",
    "01_mean_length": "Sentence length over time. Most metrics grow with length, so only equal lengths are compared.",
    "01_cells": "The sample. A short cell has fewer sentences than were asked for.",
}


def write_report(study: Study) -> Path:
    """Write report.html in the run folder, with what notebooks 06, 07 and 09 have found so far. Returns its path."""
    folder = RunFolder(study)
    found = Constructions(study) if study.params.constructions and folder.is_current("tokens") else None
    page: dict[str, Any] = {"params": study.params, "constructions": found and constructions_part(found)}
    if found and not folder.is_current("metrics"):
        page |= {"title": listed(found.corpora), "corpora": [], "warnings": []}
    else:
        page |= _metrics_part(study)
    parsed = {name: own for name, own in found.parsers.items() if GIVEN not in own} if found else {}
    if parsed:
        page["warnings"] = list(dict.fromkeys([*page["warnings"], *_on_parsers(parsed)]))
    return render("report.html.jinja", study.folder / "report.html", page)


def _metrics_part(study: Study) -> dict[str, Any]:
    summary = Summary(study)
    checked = summary.checked
    findings = findings_of(summary.standing, bins=study.bins, tested=summary.tested)
    paragraph, references = methods_of(summary, checked=checked)
    page = {
        "title": listed(summary.parsers),
        "corpora": [_corpus(summary, name, [f for f in findings if f.corpus == name]) for name in summary.parsers],
        "figures": figures(study, [name for name in _CAPTIONS if checked or not name.startswith("07")], _CAPTIONS),
        "checks": figures(study, ["07_checks"], {}) if checked else None,
        "differences": differences(summary.methods),
        "metrics": [
            (metric_label(m), m, DEFINITIONS.get(m, "The study's own."), CHANGES.get(m, ("", ""))[0])
            for m in summary.metrics
        ],
        "downloads": downloads(study, ["verdicts", "methods_compared", *(["checks"] if checked else [])]),
        "warnings": _warnings(summary),
    }
    return page | {"methods": paragraph, "references": references, "leading": _LEADING}


def _corpus(summary: Summary, name: str, findings: list[Finding]) -> dict[str, Any]:
    study = summary.study
    rows, cells, standing = (table[table.corpus == name] for table in (summary.table, summary.cells, summary.standing))
    illustrated = list(dict.fromkeys(finding.metric for finding in findings))[:_ILLUSTRATED]
    shown = dict.fromkeys([*illustrated, *(["mdd"] if name == next(iter(summary.parsers)) else [])])
    captions = {f"06_metric_{metric}": f"{metric_label(metric)}. {DEFINITIONS.get(metric, '')}" for metric in shown}
    filters = {TOO_LONG: f"Over {study.params.max_words} words", **FILTERS}
    fates = {key: f"Filtered out: {label.lower()}" for key, label in filters.items()} | _FATES
    return {
        "name": name,
        "about": f"{count_of(rows.sent_id.nunique(), 'sentence')} from "
        f"{count_of(rows.document.nunique(), 'document')}, "
        f"{rows.date.min()[:4]} to {rows.date.max()[:4]}, read by {count_of(rows.parser.nunique(), 'parser')}.",
        "overview": overview(cells, standing),
        "findings": findings,
        "lengths": list(map(study.bins.label, cells.length_bin.unique())),
        "verdicts": {
            metric_label(metric): [_cell(cell, study.params.method) for cell in own.to_dict("records")]
            for metric, own in cells.groupby("metric", sort=False)
        },
        "figures": figures(study, list(captions), captions) if summary.figures_fit else [],
        "examples": [_examples(summary, next(f for f in findings if f.metric == metric)) for metric in illustrated],
        "fates": list(summary.fates(name).rename(fates).items()),
    }


def _cell(cell: dict[str, Any], method: str) -> dict[str, Any]:
    other = cell["clustered" if method == "paper" else "paper"]
    sized = pd.notna(cell["slope_sd"])
    interval = f"{signed(cell['slope_low'])} to {signed(cell['slope_high'])}" if sized else ""
    return {
        "trend": cell["trend"],
        "size": f"{cell['slope_sd']:+z.2f}".replace("-", "−") if sized else "" if cell["tested"] else "n/a",
        "sound": cell.get("survives") is True,
        "other": other if other != cell["trend"] else "",
        "hint": f"{signed(cell['slope'])} a century ({interval})" if sized else cell["reason"],
    }


def _examples(results: Results, finding: Finding) -> dict[str, Any]:
    """A typical sentence from each end, with the tree that most parsers give it."""
    parsers, label = results.parsers[finding.corpus], metric_label(finding.metric)
    periods = results.rows(finding.corpus, finding.example_bin, parsers).period.dropna()
    cell = (finding.corpus, finding.metric, finding.example_bin, parsers)
    ends = sorted({periods.min(), periods.max()}) if len(periods) else []
    found = [example for period in ends for example in results.examples(*cell, period=period, kind="typical", count=1)]
    title = f"{label}, in sentences of {results.study.bins.label(finding.example_bin)} words"
    return {"title": title, "html": [example_html(example, label=label, most=1) for example in found]}


def _warnings(results: Results) -> list[str]:
    params, parsers = results.study.params, RunFolder(results.study).facts("metrics").get("parsers", [])
    schemes = sorted({parser["scheme"] for parser in parsers})
    notes = []
    if params.method == "paper":
        notes.append("The verdicts rest on a test that takes sentences as independent, and so finds too many trends.")
    if len(schemes) > 1:
        notes.append(f"The parsers follow different schemes ({', '.join(schemes)}), which choose different heads.")
    return notes + _on_parsers(results.parsers)


def _on_parsers(parsers: dict[str, list[str]]) -> list[str]:
    notes = []
    if min(map(len, parsers.values())) == 1:
        notes.append("With one parser, a trend may be that parser's mistake.")
    if any(name.startswith("starter-") for names in parsers.values() for name in names):
        notes.append(
            "The starter parsers are small, and learnt from the same data. Confirm a finding with stronger parsers "
            "before you publish it."
        )
    return notes
