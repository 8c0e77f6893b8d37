"""The colours, labels and legends that the figures share."""

import textwrap
from collections.abc import Iterable
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from syntaxlab.names import METRICS, MORE_METRICS, UNITS

# Okabe and Ito's palette, which stays distinct under each kind of colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
PALE, GREY, MID_GREY, INK = "#EFEFEF", "#BBBBBB", "#808080", "#333333"
_SERIES = [(BLUE, "o"), (VERMILION, "s"), (GREEN, "^"), (PURPLE, "D"), (ORANGE, "v"), (SKY, "P"), (INK, "X")]
DASHES: list[Any] = ["-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2))]
_HATCHES = ["", "////", "....", "xxxx", "\\\\\\\\", "oo", "++", "--"]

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


def pattern_colours(figure: Figure) -> None:
    """Give each colour of a panel's bars its own hatch, and each of its lines its own dashes. Legends follow."""
    faces = {bar: bar.get_facecolor() for bar in figure.findobj(Rectangle)}
    bars = [bar for bar, face in faces.items() if to_hex(face) != "#ffffff" and to_rgba(face)[3] > 0.5]
    hatches = dict(zip(dict.fromkeys(to_hex(bar.get_facecolor()) for bar in bars), cycle(_HATCHES)))
    for bar in bars:
        bar.set(hatch=hatches[to_hex(bar.get_facecolor())], edgecolor=INK, linewidth=0.4)
    dashes = {colour.lower(): own for (colour, _), own in zip(_SERIES[:-1], DASHES, strict=True)}
    lines = [
        line for line in figure.findobj(Line2D) if line.get_linestyle() == "-" and to_hex(line.get_color()) in dashes
    ]
    for line in lines if len({to_hex(line.get_color()) for line in lines}) > 1 else ():
        line.set_linestyle(dashes[to_hex(line.get_color())])
