"""From sentences to the sample: tag those next in line, apply the verb filter, and fill the cells."""

import pandas as pd

from syntaxlab.cells import periods_from, periods_of
from syntaxlab.corpora.profile import count_cells
from syntaxlab.corpora.sampling import CELL, balance
from syntaxlab.dependency.rows import trees_of
from syntaxlab.dependency.writing import write_treebank
from syntaxlab.errors import UserError, count_of
from syntaxlab.logs import log
from syntaxlab.stages.dependency.tagging import VerbFilter
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.text.filters import has_verb


def draw_sample(study: Study, sentences: pd.DataFrame) -> pd.DataFrame:
    """Draw the balanced sample, and save it as sample.parquet, and for other parsers as sample.conllu.

    Tagging is slow, so only the sentences that sampling reaches are tagged and meet the verb filter.
    sentences.parquet gets all sentences, with `period`, `length_bin`, `tagged` and `sampled` added.
    """
    params = study.params
    periods = periods_from(sentences.date) if params.periods == "auto" else params.periods
    held = set(periods_of(sentences.date, periods).dropna())
    if empty := [str(start) for start in periods if held and start not in held]:
        log.info(
            f"No text falls in the periods from {', '.join(empty)}, so they are passed over. `periods: auto` fits any "
            "corpus."
        )
        periods = [start for start in periods if start in held]
    table = sentences.reset_index(drop=True)
    table.insert(table.columns.get_loc("length"), "period", periods_of(table.date, periods))
    table.insert(table.columns.get_loc("length") + 1, "length_bin", study.bins.of(table.length))

    tags: dict[int, list[str]] = {}
    drawn: list[int] = []
    for name in params.corpora:
        candidates, accept = table[(table.corpus == name) & (table.removed_by == "")], VerbFilter(study, name)
        chosen = balance(candidates, cells=CELL, per_cell=params.per_cell, seed=params.seed, accept=accept)
        if not len(chosen):
            raise _nothing_drawn(name, table[table.corpus == name])
        drawn.extend(chosen)
        tags |= accept.tags

    if params.filters.verb:
        table.loc[[row for row, found in tags.items() if not has_verb(found)], "removed_by"] = "verb"
    sample = table.loc[drawn].drop(columns="removed_by").rename(columns={"tokens": "words"})
    sample["words"] = sample.words.str.split("\t")
    sample.insert(sample.columns.get_loc("words") + 1, "tags", [tags[row] for row in drawn])
    tagged = table.index.isin(tags) | (table.given_tags.notna() if "given_tags" in table else False)
    table = table.assign(tagged=tagged, sampled=table.index.isin(drawn))
    RunFolder(study).store("sentences", table)
    RunFolder(study).store("sample", sample, periods=periods)
    write_treebank(trees_of(sample), study.folder / "sample.conllu")
    log.info(_summary(study, table, periods))
    if len(early := table.date[table.period.isna()]):
        log.warning(
            f"{count_of(len(early), 'sentence')} of {early.min()[:4]} to {early.max()[:4]} lie before the first of the "
            f"study's periods, {periods[0]}, and are left out. To use them, set periods: auto, or begin earlier."
        )
    return sample.reset_index(drop=True)


def _nothing_drawn(name: str, sentences: pd.DataFrame) -> UserError:
    kept = sentences[sentences.removed_by == ""]
    removed = ", ".join(f"{key} {n:,}" for key, n in sentences.removed_by.value_counts().items() if key) or "none"
    return UserError(
        f"No sentence of the corpus {name} is left for the sample. Of {len(sentences):,}, the text filters "
        f"removed: {removed}. Of the other {len(kept):,}, {kept.period.isna().sum():,} lie before the first period "
        f"and {kept.length_bin.isna().sum():,} outside the length bins; any others have no verb. "
        "Switch a filter off, or change periods or length_bins."
    )


def _summary(study: Study, sentences: pd.DataFrame, periods: list[int]) -> str:
    cells = count_cells(sentences, bins=study.bins, per_cell=study.params.per_cell, periods=periods)
    unused = sentences[~sentences.sampled & (sentences.removed_by == "")]
    counts = sentences.removed_by.value_counts().drop("", errors="ignore").rename(lambda key: f"removed ({key})")
    counts["before the first period"] = unused.period.isna().sum()
    counts["outside the length bins"] = (unused.period.notna() & unused.length_bin.isna()).sum()
    counts["not needed"] = (unused.period.notna() & unused.length_bin.notna()).sum()
    rest = ", ".join(f"{n:,} {what}" for what, n in counts.items() if n) or "none"
    return (
        f"Drew {sentences.sampled.sum():,} of {count_of(len(sentences), 'sentence')}; "
        f"{(cells.short > 0).sum()} of {count_of(len(cells), 'cell')} are short.\nThe rest: {rest}."
    )
