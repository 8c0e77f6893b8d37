"""Tables for LaTeX, with the packages booktabs and longtable."""

import numbers

import pandas as pd

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "−": "$-$", "–": "--", "ſ": "s"}
_TABLE = str.maketrans(_ESCAPES)


def as_latex(table: pd.DataFrame) -> str:
    """Text stays text: no cell can hold a command."""
    align = "".join("r" if dtype.kind in "fiu" else "l" for dtype in table.dtypes) or "l"
    head, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in [table.columns, *table.itertuples(index=False)])
    opening = [r"% \usepackage{booktabs, longtable}", rf"\begin{{longtable}}{{{align}}}", r"\toprule"]
    return "\n".join([*opening, head, r"\midrule", r"\endhead", *rows, r"\bottomrule", r"\end{longtable}", ""])


def _cell(value: object) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return f"${float(value):.4g}$" if "e" not in f"{float(value):.4g}" else f"{float(value):.4g}"
    return " ".join(str(value).split()).translate(_TABLE)
