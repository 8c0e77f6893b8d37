"""A run's results in plain sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from syntaxlab.cells import LengthBins
from syntaxlab.errors import count_of
from syntaxlab.names import CHECKS, DECREASING, INCREASING, NO_TREND
from syntaxlab.report.meanings import CHANGES
from syntaxlab.views.style import metric_label

_READABLE = 16  # words
_SLIGHT = ("degree_mean", "random_tree_distance")  # they say little about syntax, and come last
_FAILURES = {
    "chance": "shuffled dates give as strong a trend too often",
    "parsers": "a parser points the other way",
    "length": "it may come from sentence length",
    "punctuation": "it does not hold without punctuation",
    "noise": "OCR errors could make half of it or more",
    "shape": "it is a rise and a fall rather than one trend",
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One metric's trend in one direction. `sound` counts the length bins in which it survives every check."""

    corpus: str
    metric: str
    example_bin: int  #: of those in which it stands, the nearest to a length whose tree is easy to read
    headline: str
    details: str
    bins: int
    sound: int
    size: float


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def findings_of(standing: pd.DataFrame, *, bins: LengthBins, tested: pd.Series) -> list[Finding]:
    """From the trends that stand, with their effects and any checks: the best supported first.

    `tested` counts the length bins that could be tested, by corpus and metric.
    """
    found = [
        _finding(rows, bins, int(tested[corpus, metric]))
        for (corpus, metric, _), rows in standing.groupby(["corpus", "metric", "trend"], sort=False)
    ]
    return sorted(found, key=lambda one: (one.metric in _SLIGHT, -one.sound, -one.bins, -one.size))


def _finding(rows: pd.DataFrame, bins: LengthBins, tested: int) -> Finding:
    checked = "survives" in rows
    sound = rows[rows.survives] if checked else rows.head(0)
    # The bin of the middle effect speaks for the others, so that the strongest is not picked out.
    ranked = (sound if len(sound) else rows).sort_values("slope_sd", key=abs)
    row = ranked.iloc[(len(ranked) - 1) // 2]
    lengths = listed(map(bins.label, sorted(rows.length_bin)))
    where = "at every sentence length tested" if len(rows) == tested > 1 else f"in sentences of {lengths} words"
    subject = f"The number of {row.metric}" if row.metric in ("leaves", "crossings") else metric_label(row.metric)
    details = [f"That is, {CHANGES[row.metric][row.trend == DECREASING]}."] if row.metric in CHANGES else []
    if pd.notna(row.slope_sd):
        details.append(
            f"At {bins.label(row.length_bin)} words the value changes by {signed(row.slope)} a century (95% interval "
            f"{signed(row.slope_low)} to {signed(row.slope_high)}), or {abs(row.slope_sd):.2f} standard deviations."
        )
    if checked:
        details.append(_verdict(rows, bins))
    return Finding(
        corpus=row.corpus,
        metric=row.metric,
        example_bin=int(min(ranked.length_bin, key=lambda start: abs(start - _READABLE))),
        headline=f"{subject} {'rises' if row.trend == INCREASING else 'falls'} {where}.",
        details=" ".join(details),
        bins=len(rows),
        sound=len(sound),
        size=0 if pd.isna(row.slope_sd) else abs(row.slope_sd),
    )


def _verdict(rows: pd.DataFrame, bins: LengthBins) -> str:
    answers = rows.filter(list(CHECKS))
    unknown = [name for name in CHECKS if name not in answers or answers[name].isna().all()]
    caveat = f" Not checked: {listed(unknown)}." if unknown else ""
    if rows.survives.all():
        return f"It survives every check that could be made.{caveat}" if unknown else "It survives every check."
    failed = {name: rows.length_bin[~answers[name].fillna(True)] for name in answers}
    doubts = [f"{_FAILURES[name]} ({', '.join(map(bins.label, at))} words)" for name, at in failed.items() if len(at)]
    opening = f"It survives every check at {sound} of these lengths, but" if (sound := rows.survives.sum()) else "But"
    return f"{opening} {'; '.join(doubts)}.{caveat}"


def signed(value: float) -> str:
    return (f"{value:+.0f}" if abs(value) >= 100 else f"{value:+#.2g}".rstrip(".")).replace("-", "−")


def overview(votes: pd.DataFrame, standing: pd.DataFrame) -> str:
    """One corpus's counts."""
    tested, lacking = int((votes.tested > 0).sum()), int((votes.tested == 0).sum())
    if not tested:
        return "Nothing could be tested: there are too few documents or dates. This says nothing about change."
    rises, falls = ((votes.trend == trend).sum() for trend in (INCREASING, DECREASING))
    text = f"Of {count_of(tested, 'combination')} of a metric and a sentence length, "
    if standing.empty:
        text += "none shows a trend. That does not prove that nothing changed: a small change can go unseen."
    else:
        text += f"a rise stands in {rises or 'none'} and a fall in {falls or 'none'}"
        sound = standing.survives.sum() if "survives" in standing else None
        verb = "survive" if sound and sound > 1 else "survives"
        text += "." if sound is None else f"; {sound or 'none'} of these {verb} every check."
    flat = votes[votes.tested > 0].groupby("metric", sort=False).trend.agg(lambda found: (found == NO_TREND).all())
    if len(standing) and flat.any():
        text += f" No trend stands at any length in {listed(metric_label(name).lower() for name in flat.index[flat])}."
    return f"{text} {lacking} more could not be tested." if lacking else text


def differences(methods: pd.DataFrame) -> str:
    """From `stages.compare_methods`."""
    ours, theirs = methods.clustered != NO_TREND, methods.paper != NO_TREND
    differ = methods.clustered != methods.paper
    if not differ.any():
        return "The clustered test and the paper’s test agree in every cell."
    kinds = {
        "only the paper’s test finds a trend": theirs & ~ours,
        "only the clustered test finds a trend": ours & ~theirs,
        "they point opposite ways": differ & ours & theirs,
    }
    cases = listed(f"in {count_of(cells.sum(), 'cell')} {what}" for what, cells in kinds.items() if cells.any())
    counts = f"{count_of(theirs.sum(), 'trend')}, and the clustered test {ours.sum()}"
    return f"The test of Chen et al.’s paper finds {counts}: {cases}."
