"""A change in mean dependency distance, split by relation."""

import pandas as pd

_CELL = ["corpus", "parser", "length_bin"]
_COLUMNS = [*_CELL, "relation", "first_period", "last_period", "share_first", "share_last", "distance_first"]
_COLUMNS += ["distance_last", "frequency", "distance", "total"]


def split_by_relation(sums: pd.DataFrame) -> pd.DataFrame:
    """Split the change in `mdd` from the first period to the last, for each corpus, parser and length bin.

    `frequency` is what a relation adds by becoming more or less common, given that it is longer or shorter than the
    average arc, and `distance` what it adds by growing. `total` is their sum, and the totals of a cell's relations sum
    to its change in mean `mdd` (Kitagawa's decomposition).
    """
    tables = []
    for key, rows in sums.dropna(subset=["period", "length_bin"]).groupby(_CELL, sort=False):
        ends = rows.period.min(), rows.period.max()
        if ends[0] == ends[1]:
            continue
        first, last = (_profile(rows[rows.period == period]) for period in ends)
        table = first.add_suffix("_first").join(last.add_suffix("_last"), how="outer")
        shares = table[["share_first", "share_last"]] = table[["share_first", "share_last"]].fillna(0)
        # A relation that one period lacks has changed in frequency alone.
        typical, growth = (
            table[["distance_first", "distance_last"]].mean(axis=1),
            table.distance_last - table.distance_first,
        )
        average = (shares.mean(axis=1) * typical).sum()
        table["frequency"] = (table.share_last - table.share_first) * (typical - average)
        table["distance"] = shares.mean(axis=1) * growth.fillna(0)
        about = dict(zip([*_CELL, "first_period", "last_period"], [*key, *ends], strict=True))
        tables.append(table.assign(total=table.frequency + table.distance, **about).reset_index())
    return pd.concat(tables, ignore_index=True)[_COLUMNS] if tables else pd.DataFrame(columns=_COLUMNS)


def relation_sums(arcs: pd.DataFrame) -> pd.DataFrame:
    """What `split_by_relation` needs of some sentences, which weigh the same, as they do in mean `mdd`.

    `arcs` has a row for each arc that `mdd` counts: `corpus, parser, length_bin, period, sent_id, relation` and
    `distance`. The results for several parts of a table can be put end to end.
    """
    weights = 1 / arcs.groupby([*_CELL, "period", "sent_id"]).distance.transform("size")
    table = arcs.drop(columns="sent_id").assign(weight=weights, distance=weights * arcs.distance)
    return table.groupby([*_CELL, "period", "relation"], sort=False, as_index=False).sum()


def _profile(sums: pd.DataFrame) -> pd.DataFrame:
    """Each relation's share and mean distance."""
    own = sums.groupby("relation")[["weight", "distance"]].sum()
    return pd.DataFrame({"share": own.weight / own.weight.sum(), "distance": own.distance / own.weight})


def over_all_bins(parts: pd.DataFrame) -> pd.DataFrame:
    """`split_by_relation`'s parts as means over the parsers and bins of each corpus, the largest first."""
    cells = parts.drop_duplicates(_CELL).corpus.value_counts()
    sums = parts.groupby(["corpus", "relation"], sort=False)[["frequency", "distance", "total"]].sum().astype(float)
    table = sums.div(cells, level="corpus", axis="index").reset_index()
    return table.loc[(table.frequency.abs() + table.distance.abs()).sort_values(ascending=False).index]
