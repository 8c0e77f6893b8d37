"""From parses to the table of metrics, on the sentences that every parser gave a valid tree."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from syntaxlab import metrics
from syntaxlab.dependency.rows import PARSED, trees_of
from syntaxlab.errors import UserError, count_of
from syntaxlab.logs import log
from syntaxlab.metrics.custom import Metric, check_names, custom_columns
from syntaxlab.names import BASELINES, METRICS, MORE_METRICS
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.study.shards import map_shards, split
from syntaxlab.tables import apart_from

_TREE = ["words", "tags", "heads", "relations"]
_SHARD_WORDS = {"numba": 200_000, "zss": 5_000}


def measure(study: Study, parses: pd.DataFrame, *, extra: Sequence[Metric] = ()) -> metrics.Measurement:
    """Compute the 15 metrics, any `more_metrics` and each function in `extra`, and save them as metrics.parquet.

    A sentence with one invalid tree is left out for every parser, so that all are compared on the same
    sentences; tables/problems.csv lists them. Functions in `extra` are run afresh each time.
    """
    params, parts = study.params, []
    names = [*METRICS, *([*MORE_METRICS, *BASELINES] if params.more_metrics else [])]
    check_names(extra, taken=[*parses.columns, *names])
    parses = apart_from(parses, names)  # metadata that has such a name
    options = {"seed": params.seed, "engine": params.tree_distance_engine, "max_words": params.max_words}
    options["more"] = params.more_metrics
    parses = parses.reset_index(drop=True)
    for (corpus, parser), rows in parses.groupby(["corpus", "parser"], sort=False):
        results = map_shards(
            partial(_measure, options),
            split(rows[["sent_id", *_TREE]], rows.length, size=_SHARD_WORDS[params.tree_distance_engine]),
            folder=study.folder / "shards" / "measure",
            recipe=options,
            params=params,
            label=f"Measuring {corpus} by {parser}",
        )
        parts.append(pd.concat(results).set_axis(rows.index))
    measured = pd.concat(parts).sort_index()

    problems = parses[["corpus", "parser", "sent_id"]].join(measured[["problem", "left_out"]])
    problems = problems.assign(place=parses.parser, text=parses.text)[measured.problem != ""]
    study.save_table("problems", problems.drop(columns="place"))
    kept = parses[~parses.sent_id.isin(problems.sent_id[problems.left_out])]
    if kept.empty:
        raise UserError(f"No sentence has a valid tree from every parser. See {study.folder}/tables/problems.csv.")

    custom = pd.DataFrame(custom_columns(trees_of(kept), extra), index=kept.index)
    about = kept.drop(columns=[*_TREE, *PARSED, "multiword", "given_conllu"], errors="ignore")
    text = about.columns.get_loc("text")  # the metrics go before the text and the metadata
    before, after = about.iloc[:, :text], about.iloc[:, text:]
    table = before.join([measured[names].loc[kept.index], custom, after]).reset_index(drop=True)
    RunFolder(study).store("metrics", table, parsers=RunFolder(study).facts("parses").get("parsers", []))
    result = metrics.Measurement(table=table, problems=problems.reset_index(drop=True))
    log.info(result.summary())
    if lost := problems.sent_id[problems.left_out].nunique():
        log.info(f"Left out for every parser: {count_of(lost, 'sentence')}.")
    return result


def _measure(options: dict, shard: pd.DataFrame) -> pd.DataFrame:
    """One row for each tree, measured or not."""
    result = metrics.measure(trees_of(shard), **options)
    problems = result.problems.set_index("sent_id").reindex(shard.sent_id)
    table = result.table.set_index("sent_id").reindex(shard.sent_id)
    return table.assign(problem=problems.problem.fillna("").astype(str), left_out=problems.left_out.isin([True]))
