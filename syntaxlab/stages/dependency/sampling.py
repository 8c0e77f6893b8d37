"""From sentences to the sample: tag those next in line, apply the verb filter, and fill the cells."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from syntaxlab.cells import periods_from, periods_of
from syntaxlab.corpora.profile import count_cells
from syntaxlab.corpora.sampling import CELL, balance
from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.writing import write_treebank
from syntaxlab.errors import UserError, count_of
from syntaxlab.logs import log, one_bar
from syntaxlab.names import COUNT
from syntaxlab.scans import Rows, Scan, Spool, like
from syntaxlab.stages.dependency.tagging import TAGGED, VerbFilter
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.text.filters import has_verb


def draw_sample(study: Study, sentences: Rows) -> Any:
    """Draw the balanced sample, and save it as sample.parquet, and for other parsers as sample.conllu.

    Tagging is slow, so only the sentences that sampling reaches are tagged and meet the verb filter.
    sentences.parquet gets all sentences, with `period`, `length_bin`, `tagged` and `sampled` added.
    The sample is a DataFrame if `sentences` is one, and else a scan.
    """
    params, scan = study.params, Scan.of(sentences)
    dates = scan.counts(["date"]).date
    periods = periods_from(dates) if params.periods == "auto" else params.periods
    held = set(periods_of(dates, periods).dropna())
    if empty := [str(start) for start in periods if held and start not in held]:
        log.info(
            f"No text falls in the periods from {', '.join(empty)}, so they are passed over. `periods: auto` fits any "
            "corpus."
        )
        periods = [start for start in periods if start in held]

    def placed(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.copy()
        rows.insert(rows.columns.get_loc("length"), "period", periods_of(rows.date, periods))
        rows.insert(rows.columns.get_loc("length") + 1, "length_bin", study.bins.of(rows.length))
        return rows

    filters, drawn = {name: VerbFilter(study, name) for name in params.corpora}, np.zeros(len(scan.flags), bool)
    for name, accept in filters.items() if (size := params.per_cell) != "all" else ():
        own = scan.where(corpus=name, removed_by="").select([*TAGGED, "corpus", "sent_id", "date"])
        drawn[balance(own, cells=CELL, per_cell=int(size), seed=params.seed, accept=accept, placed=placed)] = True

    marked, sample = Spool(study.folder), Spool(study.folder)
    with one_bar("Drawing the sample", scan) as parts:
        for rows in map(placed, parts):
            for name, accept in filters.items() if size == "all" else ():
                if len(kept := rows[(rows.corpus == name) & (rows.removed_by == "")]):
                    drawn[kept.index] = accept(kept)
            tags = {row: own.tags.pop(row) for own in filters.values() for row in own.tags.keys() & rows.index.tolist()}
            if params.filters.verb:
                rows.loc[[row for row, found in tags.items() if not has_verb(found)], "removed_by"] = "verb"
            chosen = rows[drawn[rows.index]].drop(columns="removed_by").rename(columns={"tokens": "words"})
            chosen["words"] = chosen.words.str.split("\t")
            chosen.insert(chosen.columns.get_loc("words") + 1, "tags", pd.Series(tags, chosen.index, object))
            sample.add(chosen)
            tagged = rows.index.isin(tags) | (rows.given_tags.notna() if "given_tags" in rows else False)
            marked.add(rows.assign(tagged=tagged, sampled=drawn[rows.index]))

    table, found = marked.scan(), sample.scan()
    for name in [name for name in filters if name not in set(found.counts(["corpus"]).corpus)]:
        raise _nothing_drawn(name, placed(scan.where(corpus=name).counts(["removed_by", "date", "length"])))
    RunFolder(study).store("sentences", table)
    RunFolder(study).store("sample", found, periods=periods)
    with one_bar("Writing the sample", found) as parts:
        write_treebank(chain.from_iterable(map(trees_of, parts)), study.folder / "sample.conllu")
    log.info(_summary(study, table, periods))
    if len(early := table.keep(["period"], lambda rows: rows.period.isna())):
        years = early.counts(["date"]).date.str[:4]
        log.warning(
            f"{count_of(len(early), 'sentence')} of {years.min()} to {years.max()} lie before the first of the "
            f"study's periods, {periods[0]}, and are left out. To use them, set periods: auto, or begin earlier."
        )
    return like(sentences, found)


def removed_counts(counts: pd.DataFrame) -> pd.Series:
    """From a scan's counts by `removed_by`, the sentences that each filter removed, the most first."""
    removed = counts.groupby("removed_by", sort=False)[COUNT].sum().drop("", errors="ignore")
    return removed.sort_values(ascending=False, kind="stable")


def _nothing_drawn(name: str, counts: pd.DataFrame) -> UserError:
    kept = counts[counts.removed_by == ""]
    removed = ", ".join(f"{key} {n:,}" for key, n in removed_counts(counts).items()) or "none"
    return UserError(
        f"No sentence of the corpus {name} is left for the sample. Of {counts[COUNT].sum():,}, the text filters "
        f"removed: {removed}. Of the other {kept[COUNT].sum():,}, {kept[COUNT] @ kept.period.isna():,} lie before the "
        f"first period and {kept[COUNT] @ kept.length_bin.isna():,} outside the length bins; any others have no verb. "
        "Switch a filter off, or change periods or length_bins."
    )


def _summary(study: Study, sentences: Scan, periods: list[int]) -> str:
    cells = count_cells(sentences, bins=study.bins, per_cell=study.params.per_cell, periods=periods)
    rows = sentences.counts(["removed_by", "sampled", "period", "length_bin"])
    unused = rows[COUNT] * (~rows.sampled & (rows.removed_by == ""))
    counts = removed_counts(rows).rename(lambda key: f"removed ({key})")
    counts["before the first period"] = unused @ rows.period.isna()
    counts["outside the length bins"] = unused @ (rows.period.notna() & rows.length_bin.isna())
    counts["not needed"] = unused @ (rows.period.notna() & rows.length_bin.notna())
    rest = ", ".join(f"{n:,} {what}" for what, n in counts.items() if n) or "none"
    return (
        f"Drew {rows[COUNT] @ rows.sampled:,} of {count_of(len(sentences), 'sentence')}; "
        f"{(cells.short > 0).sum()} of {count_of(len(cells), 'cell')} are short.\nThe rest: {rest}."
    )
