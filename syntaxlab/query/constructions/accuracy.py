"""How well the starter parsers find each construction of the library, as benchmarks/constructions.py measured it."""

from functools import cache

import pandas as pd

from syntaxlab.errors import count_of
from syntaxlab.query.constructions.definitions import LIBRARY, Construction

MEASUREMENTS = LIBRARY / "accuracy.csv"
COLUMNS = ["construction", "parser", "variant", "gold", "system", "match", "precision", "recall"]
#: With fewer tokens in the gold trees, the counts are given in place of percentages.
FEW = 10
#: The starters cannot find a variant if the precision or the recall of each of them is below this.
USABLE = 0.5


@cache
def _measurements() -> pd.DataFrame:
    text = dict.fromkeys(["construction", "digest", "parser", "variant"], str)
    numbers = {"precision": [""], "recall": [""]}
    return pd.read_csv(MEASUREMENTS, dtype=text, keep_default_na=False, na_values=numbers)


def accuracy(construction: Construction) -> pd.DataFrame:
    """A row for each starter and variant, and with the variant "" for all the variants together.

    `gold` and `system` count the tokens in the gold trees and in the parser's, and `match` those on the same word
    with the same variant. There are no rows if the requests are not those that were measured.
    """
    table = _measurements()
    return table.loc[table["digest"] == construction.digest, COLUMNS].reset_index(drop=True)


def reliability(construction: Construction) -> str:
    """The precision and recall of the first variant in words, and a warning about any other that cannot be found."""
    table = accuracy(construction)
    if table.empty:
        return "How well parsers find this construction was not measured, so read a sample of its tokens."
    first, *others = construction.variants
    rows = table[table["variant"] == first]
    gold = int(rows["gold"].iloc[0])
    found = f"{_span(rows['match'])} correct among the {_span(rows['system'])} that each finds"
    if verdict(rows) == "too few":
        held = f"only {count_of(gold, 'token')}" if gold else "no token"
        finds = f"The starter parsers have {found}" if rows["system"].any() else "The starter parsers find none there"
        text = f"The gold trees hold {held} of “{first}”, too few to tell how well it is found. {finds}"
    else:
        precision = f"{_span(100 * rows['precision'].dropna())}%" if rows["system"].any() else "undefined"
        scores = (
            f"precision is {precision} and recall {_span(100 * rows['recall'])}% "
            f"({found}, against {gold:,} in the gold trees)"
        )
        if verdict(rows) == "not found":
            text = f"The starter parsers cannot find “{first}” reliably: {scores}"
        else:
            text = f"For “{first}”, the starter parsers' {scores}"
    lost = [f"“{name}”" for name in others if verdict(table[table["variant"] == name]) == "not found"]
    return f"{text}; they cannot find {' or '.join(lost)} reliably, which distorts the share." if lost else f"{text}."


def verdict(rows: pd.DataFrame) -> str:
    """Whether one variant, of which `accuracy` has these rows, is "found" or "not found", or has "too few" tokens."""
    usable = (rows["precision"] >= USABLE) & (rows["recall"] >= USABLE)
    if rows["gold"].iloc[0] >= FEW:
        return "found" if usable.any() else "not found"
    mostly_wrong = (rows["system"] >= FEW) & (rows["precision"] < USABLE)
    return "not found" if mostly_wrong.all() and rows["gold"].iloc[0] else "too few"


def _span(values: pd.Series) -> str:
    """'87–91', or '87' if all round to that."""
    return "–".join(dict.fromkeys(f"{value:,.0f}" for value in (values.min(), values.max())))
