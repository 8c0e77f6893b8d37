"""Learning curves."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from syntaxlab.views.chart import Chart, nothing_to_draw, page, styled
from syntaxlab.views.style import BLUE, GREY, INK

_SCORES = {"las": "LAS", "upos": "Tags right", "f1": "Bracket F1"}


@styled
def learning_curves(curves: pd.DataFrame) -> Chart:
    """The table of `stages.train` or `historical.train`: each model's held-out score and its loss, by epoch."""
    title = "Learning curves"
    if curves.empty:
        return nothing_to_draw(title, "The study trains no model.", curves)
    note = (
        "Left: the score on held-out sentences, on the treebank's own words; the ring marks the epoch that is kept. "
        "Right: the loss in training. A score that still rises at the end asks for more epochs."
    )
    figure, panels = page(title, note, panels=2 * curves.model.nunique(), columns=2, size=(4, 2.1))
    for (name, rows), left, right in zip(curves.groupby("model", sort=False), panels[::2], panels[1::2], strict=True):
        score, label = next(pair for pair in _SCORES.items() if pair[0] in rows and rows[pair[0]].notna().any())
        best = rows.loc[rows[score][::-1].idxmax()]
        left.plot(rows.epoch, rows[score], color=BLUE, marker="o", ms=3)
        left.plot(best.epoch, best[score], marker="o", ms=9, mfc="none", color=INK)
        left.set(title=f"{name}: {best[score]:.1f}% in epoch {best.epoch:.3g}", ylabel=f"{label} (%)")
        right.plot(rows.epoch, rows.loss, color=GREY, marker="o", ms=3, mfc=INK, mec=INK)
        right.set(title=f"{name}: loss", ylabel="Loss a word")
        for axes in (left, right):
            axes.set(xlabel="Epoch", xlim=(0, rows.epoch.max() * 1.05))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return Chart(figure=figure, table=curves)
