"""The tests' false alarms on a corpus whose dates are shuffled, so that no trend exists."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from syntaxlab.cells import LengthBins
from syntaxlab.trends.grid import obstacle
from syntaxlab.trends.regression import Groups, cells_of
from syntaxlab.trends.rows import by_cell, in_test_order, metric_columns, parser_means, values_of
from syntaxlab.trends.significance import mann_kendall

_PAPER_SHUFFLES = 25  # its test is a hundred times as slow


class Shuffled(NamedTuple):
    """`false_alarms` has each method's `rate` of p < alpha by `corpus` and `length_bin`, over so many `tests`.

    `cells` has `p_shuffle`: the share of shuffles with as strong a trend as the real dates, for each cell.
    """

    false_alarms: pd.DataFrame
    cells: pd.DataFrame


def shuffle_dates(
    table: pd.DataFrame,
    *,
    bins: LengthBins | None = None,
    cluster: str = "document",
    shuffles: int = 200,
    alpha: float = 0.05,
    seed: int = 0,
) -> Shuffled:
    """Shuffle the dates between documents (or other units) many times. The clustered test takes the parsers' mean."""
    metrics, means = metric_columns(table), parser_means(table)
    keys = list(table.filter(["corpus", "sent_id"]))
    # The paper's test is of single parsers, whose ties a mean would break.
    single = values_of(table.drop_duplicates(keys) if len(means) < len(table) else table, metrics)
    values, rows = values_of(means, metrics), in_test_order(means, bins, cluster=cluster)
    chance, rates, found = np.random.default_rng(seed), [], []
    for corpus, _, cells in by_cell(rows, bins):
        own = rows[rows.corpus == corpus]
        units = Groups.of(own.unit)
        middles, numbers = units.means(own.year.to_numpy()), pd.Series(units.numbers, index=own.index)
        moves = [chance.permutation(middles) - middles for _ in range(shuffles)]
        for start, inside in cells.items():
            real, alarms = inside.year.to_numpy(), {"clustered": list[bool](), "paper": list[bool]()}
            dates = [real + move[numbers[inside.index].to_numpy()] for move in moves]
            for known, columns, cell in cells_of(values[inside.index], inside.length, inside.unit):
                if obstacle(cell, real[known], cluster):
                    continue
                fits = [cell.fit(years[known]) for years in dates]
                alarms["clustered"] += [alarm for fit in fits for alarm in (fit.p < alpha)[cell.varies]]
                as_strong = (np.abs([fit.t for fit in fits]) >= np.abs(cell.fit(real[known]).t)).sum(axis=0)
                shares = (1 + as_strong) / (1 + shuffles)
                found += [(corpus, metrics[i], start, p) for i, p in zip(columns, shares, strict=True)]
            for years in dates[:_PAPER_SHUFFLES]:
                ordered = single[inside.index][np.argsort(years.round(6), kind="stable")]
                verdicts = (mann_kendall(series, alpha=alpha) for series in ordered.T)
                alarms["paper"] += [verdict.p < alpha for verdict in verdicts if not verdict.reason]
            rates += [(corpus, method, start, np.mean(own), len(own)) for method, own in alarms.items() if own]
    return Shuffled(
        pd.DataFrame(rates, columns=["corpus", "method", "length_bin", "rate", "tests"]),
        pd.DataFrame(found, columns=["corpus", "metric", "length_bin", "p_shuffle"]),
    )
