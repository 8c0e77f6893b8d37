"""Figures of the parsers' agreement and their vote."""

import pandas as pd
import seaborn as sns

from syntaxlab.cells import LengthBins
from syntaxlab.errors import count_of
from syntaxlab.views.chart import Chart, grid, metric_grid, nothing_to_draw, page, styled
from syntaxlab.views.style import BLUE, metric_label, series_styles

_ONE_PARSER = "Agreement needs at least two parsers."
_KAPPA = "1 is full agreement on rise, fall or no trend, and 0 is what chance would give."


@styled
def cohen_kappa(kappas: pd.DataFrame) -> Chart:
    """`trends.cohen_kappa`'s table: the counterpart of the paper's Figure 9."""
    title, corpora = ("Agreement between parsers on trends (Cohen's kappa)", kappas.groupby("corpus", sort=False))
    if kappas.empty:
        return nothing_to_draw(title, _ONE_PARSER, kappas)
    most = corpora.parser.nunique().max()
    note = f"Over all metrics and length bins. {_KAPPA} n/a: both parsers give one verdict throughout."
    figure, panels = page(title, note, panels=len(corpora), size=(1.8 + 1.4 * most, 1.1 + 0.42 * most))
    for axes, (corpus, rows) in zip(panels, corpora, strict=True):
        parsers = list(rows.parser.unique())
        values = rows.pivot(index="other", columns="parser", values="kappa").loc[parsers, parsers]
        values.loc["Mean with the others"] = rows.groupby("parser")["mean"].first()
        labels = values.map(lambda kappa: "n/a" if pd.isna(kappa) else f"{kappa:.2f}")
        for parser in parsers:
            labels.loc[parser, parser] = ""
        grid(axes, values, labels, cmap=sns.light_palette(BLUE, as_cmap=True), vmin=0, vmax=1, fontsize=10)
        axes.axhline(len(parsers), color="white", linewidth=6)
        axes.set_title(corpus)
    return Chart(figure=figure, table=kappas)


@styled
def fleiss_kappa(kappas: pd.DataFrame) -> Chart:
    """`trends.fleiss_kappa`'s table: the counterpart of the paper's Figure 10."""
    title, corpora = ("Agreement among parsers for each metric (Fleiss' kappa)", kappas.groupby("corpus", sort=False))
    if kappas.empty:
        return nothing_to_draw(title, _ONE_PARSER, kappas)
    metrics, styles = list(kappas.metric.unique()), series_styles(kappas.corpus)
    note = f"Over the length bins, which are few, so each value is rough. {_KAPPA} "
    note += "All alike: every parser gives one verdict in every bin, and kappa is undefined."
    figure, panels = page(title, note, panels=len(corpora), columns=len(corpora), size=(4.4, 0.8 + 0.27 * len(metrics)))
    for axes, (corpus, rows) in zip(panels, corpora, strict=True):
        bars = rows.fillna({"kappa": 0})
        sns.barplot(bars, x="kappa", y="metric", order=metrics, color=styles[corpus][0], saturation=1, ax=axes)
        for row in rows.itertuples():
            label, end = ("all alike", 0) if pd.isna(row.kappa) else (f"{row.kappa:.2f}", max(row.kappa, 0))
            axes.text(end + 0.02, metrics.index(row.metric), label, va="center", fontsize=8.5)
        axes.set_yticks(range(len(metrics)), [metric_label(name) if axes is panels[0] else "" for name in metrics])
        axes.set(title=corpus, xlabel="Kappa", ylabel="", xlim=(min(0, kappas.kappa.fillna(0).min() * 1.1), 1.15))
    return Chart(figure=figure, table=kappas)


@styled
def vote_table(votes: pd.DataFrame, *, bins: LengthBins) -> Chart:
    """`trends.vote`'s table: the counterpart of the paper's Table 6."""
    corpora, metrics = votes.groupby("corpus", sort=False), list(votes.metric.unique())
    untested = " n/a: too little data, or no parser can show it." if (votes.tested == 0).any() else ""
    figure, panels = page(
        "Trends that stand after the parsers' vote",
        "Orange and + is a rise over time, blue and − a fall. The number counts the parsers that show it. "
        f"A dot means that no trend stands.{untested}",
        panels=len(corpora),
        size=(2.6 + 0.66 * votes.length_bin.nunique(), 0.8 + 0.28 * len(metrics)),
    )

    for axes, (corpus, rows) in zip(panels, corpora, strict=True):
        labels = [
            f"{row.votes:+d}".replace("-", "−") if row.votes else "·" if row.tested else "n/a"
            for row in rows.itertuples()
        ]
        metric_grid(axes, rows.assign(label=labels, shade=rows.votes / rows.voters), bins, most=1, fontsize=9.5)
        axes.set_title(f"{corpus} ({count_of(rows.voters.max(), 'parser')})".strip())
    return Chart(figure=figure, table=votes)
