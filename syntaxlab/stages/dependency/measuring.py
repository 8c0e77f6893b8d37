"""From parses to the table of metrics, on the sentences that every parser gave a valid tree."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from syntaxlab import metrics
from syntaxlab.dependency.rows import PARSED, trees_of
from syntaxlab.errors import UserError, count_of
from syntaxlab.logs import log, one_bar
from syntaxlab.metrics.custom import Metric, check_names, custom_columns
from syntaxlab.names import BASELINES, METRICS, MORE_METRICS
from syntaxlab.scans import Rows, Scan, Spool, like
from syntaxlab.shelves import Shelf
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.study.shards import map_shards, split
from syntaxlab.tables import apart_from

_TREE = ["words", "tags", "heads", "relations"]
_SHARD_WORDS = {"numba": 200_000, "zss": 5_000}


def measure(study: Study, parses: Rows, *, extra: Sequence[Metric] = ()) -> metrics.Measurement:
    """Compute the 15 metrics, any `more_metrics` and each function in `extra`, and save them as metrics.parquet.

    A sentence with one invalid tree is left out for every parser, so that all are compared on the same
    sentences; tables/problems.csv lists them. Functions in `extra` are run afresh each time. The result's `table` is
    a DataFrame if `parses` is one, and else a scan.
    """
    params, scan = study.params, Scan.of(parses)
    names = [*METRICS, *([*MORE_METRICS, *BASELINES] if params.more_metrics else [])]
    check_names(extra, taken=[*scan.columns, *names])
    options = {"seed": params.seed, "engine": params.tree_distance_engine, "max_words": params.max_words}
    options["more"] = params.more_metrics
    shelf, values, faults = Shelf(study.folder), [], []
    with one_bar("Measuring", scan.select(["corpus", "parser", "sent_id", "length", "text", *_TREE])) as parts:
        for rows in parts:
            measured = _measured(study, rows, options)
            found = rows[["corpus", "parser", "sent_id"]].join(measured[["problem", "left_out"]])
            faults.append(found.assign(place=rows.parser, text=rows.text)[measured.problem != ""])
            values.append(shelf.put(measured[names]))
    problems = pd.concat(faults)
    study.save_table("problems", problems.drop(columns="place"))

    unused, spool = [*_TREE, *PARSED, "multiword", "given_conllu"], Spool(study.folder)
    for rows, get in zip((scan if extra else scan.drop(unused)).parts(), values, strict=True):
        kept = apart_from(rows[~rows.sent_id.isin(problems.sent_id[problems.left_out])], names)
        custom = pd.DataFrame(custom_columns(trees_of(kept), extra), index=kept.index)
        about = kept.drop(columns=unused, errors="ignore")
        text = about.columns.get_loc("text")  # the metrics go before the text and the metadata
        spool.add(about.iloc[:, :text].join([get().loc[kept.index], custom, about.iloc[:, text:]]))
    if not len(table := spool.scan()):
        raise UserError(f"No sentence has a valid tree from every parser. See {study.folder}/tables/problems.csv.")
    RunFolder(study).store("metrics", table, parsers=RunFolder(study).facts("parses").get("parsers", []))
    result = metrics.Measurement(table=like(parses, table), problems=problems.reset_index(drop=True))
    log.info(result.summary())
    if lost := problems.sent_id[problems.left_out].nunique():
        log.info(f"Left out for every parser: {count_of(lost, 'sentence')}.")
    return result


def _measured(study: Study, rows: pd.DataFrame, options: dict) -> pd.DataFrame:
    parts = []
    for (corpus, parser), own in rows.groupby(["corpus", "parser"], sort=False):
        results = map_shards(
            partial(_measure, options),
            split(own[["sent_id", *_TREE]], own.length, size=_SHARD_WORDS[options["engine"]]),
            folder=study.folder / "shards" / "measure",
            recipe=options,
            params=study.params,
            label=f"Measuring {corpus} by {parser}",
        )
        parts.append(pd.concat(results).set_axis(own.index))
    return pd.concat(parts).sort_index()


def _measure(options: dict, shard: pd.DataFrame) -> pd.DataFrame:
    """One row for each tree, measured or not."""
    result = metrics.measure(trees_of(shard), **options)
    problems = result.problems.set_index("sent_id").reindex(shard.sent_id)
    table = result.table.set_index("sent_id").reindex(shard.sent_id)
    return table.assign(problem=problems.problem.fillna("").astype(str), left_out=problems.left_out.isin([True]))
