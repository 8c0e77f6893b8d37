"""How much of a metric's slope goes with the changing counts of constructions and patterns."""

import numpy as np
import pandas as pd

from syntaxlab.trends.engine.periods import Design
from syntaxlab.trends.regression import Floats, units_of

_MOST, _LEAST_SHARE = 6, 0.04
_CLEAR = 3  # standard errors by which a count must itself change with the date


def account_for(sentences: pd.DataFrame, values: pd.Series, counts: pd.DataFrame) -> pd.DataFrame:
    """The columns of `counts` that take most from the slope of `values`, each with its `share` of that slope.

    The `sentences` have a `year`, `length`, `document` and `author`. A column's share is its `effect` on a sentence's
    value, among sentences of one date and length, times its own `change` in a century, over the slope. Columns are
    added one by one, and the shares are those of the last fit, so that they add up to what the fit takes away.
    """
    table = pd.concat([sentences.year / 100, values, counts], axis="columns")[values.notna()].astype(float)
    own = sentences[values.notna()]
    weights = Design.of(own.year, own.document, units_of(own, ["author", "document"])).weights
    centred = (table - table.groupby(own.length).transform("mean")).to_numpy()
    products = (centred.T * weights) @ centred  # of the date, the metric, and then the counts
    changes, chosen = products[0] / products[0, 0], list[int]()

    ties = products[0, 2:] ** 2 / np.maximum(products[0, 0] * products.diagonal()[2:], 1e-12)
    changing = np.flatnonzero(ties * len(own) > _CLEAR**2).tolist()

    def effects(places: list[int]) -> Floats:
        terms = [0, *(at + 2 for at in places)]
        return np.linalg.lstsq(products[np.ix_(terms, terms)], products[terms, 1], rcond=1e-10)[0][1:]

    def taken(places: list[int]) -> float:
        return float(effects(places) @ changes[2:][places] / changes[1])

    while len(chosen) < _MOST and (before := taken(chosen)) < 1:
        gains = {at: taken([*chosen, at]) - before for at in changing if at not in chosen}
        if max(gains.values(), default=0) < _LEAST_SHARE:
            break
        # Of columns that take the same, the rarest says most: passives, and not the auxiliaries that they bring.
        best = [at for at, gain in gains.items() if gain > max(gains.values()) - 1e-9]
        chosen.append(min(best, key=lambda at: counts.iloc[:, at].sum()))
    while chosen and (shares := effects(chosen) * changes[2:][chosen] / changes[1]).min() < _LEAST_SHARE:
        del chosen[shares.argmin()]  # later columns have taken its place
    found = pd.DataFrame({"cause": counts.columns[chosen], "effect": effects(chosen), "change": changes[2:][chosen]})
    return found.assign(share=found.effect * found.change / changes[1]).sort_values("share", ascending=False)
