"""Figures of the annotation sheets' answers."""

import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator

from syntaxlab.errors import count_of
from syntaxlab.views.chart import Chart, nothing_to_draw, page, styled
from syntaxlab.views.style import BLUE, GREY, INK, ORANGE, legend_beside

_QUALITIES = {
    "perfect": ("Perfect", BLUE),
    "with_issues": ("With issues", ORANGE),
    "non_sentence": ("No sentence", INK),
}
_NO_ANSWERS = "No row has an answer in is_sent and a date."


@styled
def sentence_quality(counts: pd.DataFrame, *, corpus: str) -> Chart:
    """`annotation.count_quality`'s table: the counterpart of the paper's Figure 3."""
    title = f"Are the prepared texts sentences? {corpus}"
    if counts.empty:
        return nothing_to_draw(title, _NO_ANSWERS, counts)
    totals = counts[list(_QUALITIES)].sum()
    listed = ", ".join(f"{label.lower()} {totals[column]:,}" for column, (label, _) in _QUALITIES.items())
    note = f"Of {count_of(totals.sum(), 'checked text')}: {listed}."
    figure, (axes,) = page(title, note, size=(max(7, 2.2 + 0.3 * len(counts)), 3.4))
    bottom = pd.Series(0, index=counts.index)
    for column, (label, colour) in _QUALITIES.items():
        axes.bar(counts.decade.astype(str) + "s", counts[column], bottom=bottom, color=colour, label=label)
        bottom += counts[column]
    axes.set(xlabel="Decade", ylabel="Texts")
    axes.tick_params(axis="x", labelrotation=90 if len(counts) > 8 else 0)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="x", visible=False)
    legend_beside(axes, reverse=True)
    return Chart(figure=figure, table=counts)


@styled
def issue_shares(counts: pd.DataFrame, *, corpus: str) -> Chart:
    """`annotation.count_issues`' table: the counterpart of the paper's Figure 4."""
    note = "A sentence can have several issues, so the shares need not sum to 100."
    if not counts.in_scheme.all():
        note += " Grey, with a star: a label outside the scheme."
    height = 0.9 + 0.28 * counts.kind.value_counts().max()
    figure, panels = page(f"Issues and their origins: {corpus}", note, panels=2, columns=2, size=(4.8, height))
    for axes, (kind, whole) in zip(panels, (("issue", "sentences"), ("origin", "sentences with issues")), strict=True):
        rows = counts[counts.kind == kind].fillna({"percent": 0})
        labels = [row.label[:30].replace("ocr", "OCR") + ("" if row.in_scheme else " *") for row in rows.itertuples()]
        colours = [BLUE if row.label == "none" else ORANGE if row.in_scheme else GREY for row in rows.itertuples()]
        palette = dict(zip(labels, colours, strict=True))
        sns.barplot(x=list(rows.percent), y=labels, hue=labels, palette=palette, saturation=1, legend=False, ax=axes)
        for place, row in enumerate(rows.itertuples()):
            axes.text(row.percent, place, f" {row.percent:.1f}% ({row.sentences})", va="center", fontsize=9)
        axes.set(title=kind.capitalize(), xlabel=f"Percent of the {whole} (n = {rows.of.iloc[0]:,})", xlim=(0, 132))
        axes.set_xticks(range(0, 101, 25))
    return Chart(figure=figure, table=counts)
