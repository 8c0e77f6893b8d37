"""The colours, labels and legends that the figures share."""

import textwrap
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from syntaxlab.names import METRICS, MORE_METRICS, UNITS

# Okabe and Ito's palette, which stays distinct under each kind of colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
PALE, GREY, MID_GREY, INK = "#EFEFEF", "#BBBBBB", "#808080", "#333333"
_SERIES = [(BLUE, "o"), (VERMILION, "s"), (GREEN, "^"), (PURPLE, "D"), (ORANGE, "v"), (SKY, "P"), (INK, "X")]

#: A colour and a marker for each corpus, parser or other series.
Styles = dict[str, tuple[str, str]]


def series_styles(names: Iterable[str]) -> Styles:
    return {name: _SERIES[i % len(_SERIES)] for i, name in enumerate(dict.fromkeys(names))}


def handles(styles: Styles) -> list[Line2D]:
    return [Line2D([], [], color=colour, marker=marker, label=name) for name, (colour, marker) in styles.items()]


def legend_beside(axes: Axes, **options: Any) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), **options)


def metric_label(metric: str) -> str:
    return {**METRICS, **MORE_METRICS}.get(metric, metric)


def metric_axis(metric: str) -> str:
    """Its name and its unit, on two lines if need be."""
    unit = f" ({UNITS[metric]})" if metric in UNITS else ""
    return textwrap.fill(metric_label(metric) + unit, 26)
