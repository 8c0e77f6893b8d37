"""Dependency trees as arcs over their words, in SVG, and example sentences as HTML."""

from collections.abc import Collection
from html import escape

from syntaxlab.dependency.trees import Tree
from syntaxlab.stages.dependency.results import Example
from syntaxlab.views.html import as_html
from syntaxlab.views.style import INK, VERMILION

_LETTER, _LABEL_LETTER, _GAP, _LEVEL = 7.6, 5.6, 12, 17  # pixels


def draw_tree(tree: Tree, *, marked: Collection[int] = (), title: str = "") -> str:
    """SVG in which each word's arrow comes from its head. The words at the `marked` positions stand out."""
    words = list(tree)
    widths = [max(_LETTER * len(word.form), 26) + _GAP for word in words]
    arcs = sorted((word for word in words if word.head), key=lambda word: abs(word.head - word.position))
    for word in arcs:  # room for the label between two neighbours
        if abs(word.head - word.position) == 1:
            lack = _LABEL_LETTER * len(word.relation) + 16 - (widths[word.position - 1] + widths[word.head - 1]) / 2
            widths[word.position - 1] += 2 * max(0, lack)
    middles = [0.0, *(sum(widths[:i]) + widths[i] / 2 for i in range(len(words)))]
    heights, levels = [0] * (len(words) + 1), {}  # how many arcs lie over each gap between words
    for word in arcs:
        left, right = sorted((word.position, word.head))
        levels[word.position] = 1 + max(heights[left:right])
        heights[left:right] = [levels[word.position]] * (right - left)
    base = _LEVEL * (max(heights) + 1) + 8

    lines, texts = [], []
    for word in words:
        colour, weight = (VERMILION, 700) if word.position in marked else (INK, 400)
        x, top = middles[word.position], base - _LEVEL * levels.get(word.position, max(heights) + 1)
        start = middles[word.head] + (5 if word.head < word.position else -5) if word.head else x
        path = f"M{start:.0f} {base if word.head else top}V{top}H{x:.0f}V{base}m-3 -5l3 5l3 -5"
        lines.append(f'<path d="{path}" stroke="{colour}" stroke-width="{1.8 if word.position in marked else 0.9}"/>')
        middle, half = (x + start) / 2, _LABEL_LETTER * len(word.relation) / 2 + 1
        texts.append(
            f'<rect x="{middle - half:.0f}" y="{top - 5}" width="{2 * half:.0f}" height="10" fill="#fff"/>'
            f'<text x="{middle:.0f}" y="{top + 3}" font-size="10" fill="{colour}">{svg_text(word.relation)}</text>'
            f'<text x="{x:.0f}" y="{base + 15}" font-weight="{weight}" fill="{colour}">{svg_text(word.form)}</text>'
        )
    width, height = round(sum(widths)), base + 22
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(title or "Dependency tree")}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" '
        f'text-anchor="middle" style="background:#fff; width:100%; height:auto; max-width:{width}px; '
        f'min-width:{width * 0.7:.0f}px"><g fill="none">{"".join(lines)}</g>{"".join(texts)}</svg>'
    )


def svg_text(text: str) -> str:
    """A dollar sign in an element of its own starts no formula in Jupyter."""
    return escape(text).replace("$", "<tspan>$</tspan>")


def example_html(example: Example, *, label: str, most: int | None = None) -> str:
    """The sentence with its date and source, and its trees: at `most` so many, those of most parsers first.

    Parsers that gave the same heads share one drawing.
    """
    same: dict[tuple[int, ...], list[str]] = {}
    for parser, tree in example.trees.items():
        same.setdefault(tuple(tree.heads), []).append(parser)
    source = " · ".join(filter(None, [example.date, example.unit, example.document]))
    parts = [
        f'<p style="font-size:1.1em; line-height:1.4; margin:1em 0 0">{as_html(example.text)}</p>',
        f'<p style="opacity:0.7; line-height:1.4; margin:0 0 0.3em">{as_html(source)}</p>',
    ]
    for parsers in sorted(same.values(), key=len, reverse=True)[:most]:
        names, value = ", ".join(parsers), example.values.get(parsers[0], float("nan"))
        drawing = draw_tree(example.trees[parsers[0]], marked=example.disputed, title=f"The tree by {names}")
        caption = as_html(f"{names}: {label.lower()} {value:.3g}")
        parts.append(f'<div style="font-size:0.85em; line-height:1.4">{caption}</div>')
        parts.append(f'<div style="overflow-x:auto">{drawing}</div>')
    return "".join(parts)
