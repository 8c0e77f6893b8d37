"""What accounts for each metric's trend, among a corpus's constructions and the patterns that change."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.names import CHANGES, CONFOUNDED, SLIGHT
from syntaxlab.shelves import Shelf
from syntaxlab.stages.dependency.pattern_counts import PatternCounts
from syntaxlab.stages.dependency.results import Results
from syntaxlab.trends.explanation import Account

READABLE = 12  # words
_CAUSES = 150  # patterns that are tried


def explanations(results: Results, corpus: str, counts: PatternCounts, found: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """For each metric with a trend, its causes; and for the first of those, two sentences. `found` are discoveries."""
    findings = results.findings[results.findings.corpus == corpus]
    findings = findings[findings.finding.isin([CHANGES, CONFOUNDED]) & (findings.q < results.study.params.alpha)]
    slopes = findings[~findings.metric.isin(SLIGHT)].set_index("metric").slope
    if slopes.empty:
        return
    causes = dict(counts.named)
    for row in found.sort_values("new", ascending=False, kind="stable").head(_CAUSES).itertuples():
        name = f"{row.what} ({row.among})" if row.family == "order" else row.what
        causes.setdefault(name, counts.columns.hits[row.pattern])

    table = results._at_equal_length.where(corpus=corpus).select(["sent_id", *slopes.index])
    shelf, parts, sizes = Shelf(table.folder, packed=True), [], np.zeros((len(counts.texts), len(slopes)))
    for block, values in counts.beside(table):
        measured = values.notna().any(axis="columns").to_numpy()
        np.add.at(sizes, block.rows.text, values.notna().to_numpy(float))
        parts.append(
            shelf.put((block.rows[measured], values[measured], block.counts[:, list(causes.values())][measured]))
        )
    accounts = {
        metric: Account(counts.texts, own, list(causes)) for metric, own in zip(slopes.index, sizes.T, strict=True)
    }
    for rows, values, tokens in (get() for get in parts):
        tokens = tokens.toarray()
        for metric, account in accounts.items():
            account.add(rows, values[metric].to_numpy(float), tokens)

    for metric, account in accounts.items():
        for number, row in enumerate(account.shares().to_dict("records")):
            pair, both, at = {}, account.with_and_without(row["cause"]), list(causes).index(row["cause"])
            if not number and both.any():
                length = min(both.index[both >= min(5, both.max())], key=lambda length: abs(length - READABLE))
                own = [
                    rows.assign(value=values[metric], has=tokens[:, [at]].toarray().ravel() > 0)[rows.length == length]
                    for rows, values, tokens in (get() for get in parts)
                ]
                pair = _pair(pd.concat(own).dropna(), row["effect"])
            yield {"metric": metric, **row, "slope": row["share"] * slopes[metric]} | pair


def _pair(rows: pd.DataFrame, effect: float) -> dict[str, str]:
    """Of sentences of one length, one with the cause and one without it, that differ by about its effect."""
    plain = (rows.value[~rows.has] - rows.value[~rows.has].median()).abs().round(9).idxmin()
    marked = (rows.value[rows.has] - rows.value[plain] - effect).abs().round(9).idxmin()
    return {"with_it": rows.sent_id[marked], "without_it": rows.sent_id[plain]}
