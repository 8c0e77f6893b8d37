"""Figures that count the same, different and incomparable trends of two corpora."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from syntaxlab.cells import LengthBins
from syntaxlab.views.chart import Chart, nothing_to_draw, page, styled
from syntaxlab.views.style import BLUE, GREY, INK, VERMILION, legend_beside, metric_label

_COLOURS = {"same": BLUE, "different": VERMILION, "incomparable": GREY}
_NOTE = "Same or different: a trend stands in both corpora. Incomparable: at least one has no trend."
_ONE_CORPUS = "A comparison needs two corpora."


@styled
def comparison_overall(counts: pd.DataFrame) -> Chart:
    """`trends.count_outcomes`' table: the counterpart of the paper's Figure 11."""
    title = "Do the corpora change alike?"
    if counts.empty:
        return nothing_to_draw(title, _ONE_CORPUS, counts)
    note = f"Each cell is one metric in one length bin. {_NOTE}"
    figure, panels = page(title, note, panels=2 * len(counts), columns=2, size=(4.6, 2))
    for left, right, row in zip(panels[::2], panels[1::2], counts.itertuples(), strict=True):
        _bars(left, list(_COLOURS), [row.same, row.different, row.incomparable], list(_COLOURS.values()))
        left.set_title(f"{row.corpus} and {row.other}")
        sides = [f"only {row.corpus}", f"only {row.other}", "both"]
        _bars(right, sides, [row.no_trend_in_corpus, row.no_trend_in_other, row.no_trend_in_both], [GREY] * 3)
        right.set_title("Incomparable, for lack of a trend in")
    return Chart(figure=figure, table=counts)


@styled
def comparison_by(counts: pd.DataFrame, *, bins: LengthBins) -> Chart:
    """`trends.count_outcomes`' table by length_bin or by metric: the paper's Figures 12 and 13."""
    by_length = "length_bin" in counts
    title = f"Same and different trends by {'sentence length' if by_length else 'metric'}"
    if counts.empty:
        return nothing_to_draw(title, _ONE_CORPUS, counts)
    pairs = counts.groupby(["corpus", "other"], sort=False)
    figure, panels = page(title, _NOTE, panels=len(pairs), size=(8, 0.9 + 0.3 * pairs.size().max()))
    for axes, ((corpus, other), rows) in zip(panels, pairs, strict=True):
        labels = rows.length_bin.map(bins.label) if by_length else rows.metric.map(metric_label)
        start = pd.Series(0, index=rows.index)
        for outcome, colour in _COLOURS.items():
            bars = axes.barh(labels, rows[outcome], left=start, color=colour, label=outcome)
            ink = INK if colour == GREY else "white"
            axes.bar_label(bars, [str(n or "") for n in rows[outcome]], label_type="center", color=ink, fontsize=9)
            start += rows[outcome]
        axes.set(title=f"{corpus} and {other}", ylim=(len(rows) - 0.5, -0.5))
        axes.set(xlabel="Metrics" if by_length else "Length bins", ylabel="Length (words)" if by_length else "")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y", visible=False)
        legend_beside(axes)
    return Chart(figure=figure, table=counts)


def _bars(axes: Axes, labels: list[str], counts: list[int], colours: list[str]) -> None:
    sns.barplot(x=counts, y=labels, hue=labels, palette=colours, saturation=1, legend=False, ax=axes)
    for place, count in enumerate(counts):
        axes.text(count, place, f" {count} ({count / max(1, sum(counts)):.0%})", va="center", fontsize=9)
    axes.set(xlabel="Cells", xlim=(0, 1.35 * max(1, *counts)))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
