"""Tables and text in notebooks."""

import html

import pandas as pd
from IPython.display import HTML


def show(table: pd.DataFrame) -> HTML:
    """The whole table with its text in full. Markup and dollar signs in the text stay text."""
    if table.empty:
        return HTML("<p><em>None.</em></p>")
    markup = table.to_html(index=False, escape=True, na_rep="", border=0, float_format="{:.4g}".format, justify="left")
    markup = markup.replace("<td>", '<td style="text-align: left">').replace("<th>", '<th style="text-align: left">')
    return HTML(_without_formulas(markup))


def as_html(text: str) -> str:
    return _without_formulas(html.escape(text))


def _without_formulas(markup: str) -> str:
    """An element of its own keeps each dollar sign from pairing with the next into a formula."""
    return markup.replace("$", "<span>$</span>")
