"""A corpus's kept sentences, without a study."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path

import pandas as pd

from syntaxlab.errors import UserError, count_of
from syntaxlab.files import check_output, open_text
from syntaxlab.logs import log
from syntaxlab.names import EMODE, STANDARD_COLUMNS
from syntaxlab.saving import with_all_columns, write_csv
from syntaxlab.sources import expand
from syntaxlab.stages.constituency.sentences import early_sentences
from syntaxlab.stages.dependency.extraction import Extraction
from syntaxlab.stages.dependency.normalising import as_read
from syntaxlab.stages.dependency.tagging import tag
from syntaxlab.study.parameters import Settings, parameters_for
from syntaxlab.text.filters import has_verb

_COLUMNS = ["sent_id", "document", "date", "text"]


def extract_sentences(
    source: str | Path | Sequence[str | Path] | pd.DataFrame, *, language: str, settings: Settings = ()
) -> pd.DataFrame:
    """The sentences that pass all five filters: `sent_id, document, date, text` and the source's metadata.

    `source` is a DataFrame, or one or more files, folders or patterns. `settings` takes a corpus's keys,
    and those under `cleaning` and `filters`: `{"date_order": "dmy", "filters.verb": False}`.
    The language "emode" has the two filters and the tokenizer of Early Modern English instead.
    """
    if isinstance(source, pd.DataFrame):
        parts = _kept(["dataframe"], source, language, settings)
    else:
        parts = _kept(list(map(str, [source] if isinstance(source, str | Path) else source)), None, language, settings)
    return pd.concat([pd.DataFrame(columns=_COLUMNS, dtype=str), *parts], ignore_index=True).fillna("")


def write_sentences(sources: Sequence[str], out: Path, *, language: str, settings: Settings) -> None:
    """`extract_sentences` into a CSV file, with flat memory."""
    for path in expand([source for source in sources if source != "sotu"]):
        inside = out.is_file() and out.resolve().is_relative_to(path.resolve())
        if inside and (path.is_file() or not _is_our_table(out)):
            raise UserError(f"{out} is part of the input, and would be overwritten. Write the table somewhere else.")
    corpus = parameters_for(sources, language="en", settings=settings).corpora["corpus"]
    check_output(out, map(Path, filter(None, (corpus.metadata, corpus.spellings, corpus.normalised))))
    with redirect_stdout(sys.stderr):
        parts = chain([pd.DataFrame(columns=_COLUMNS)], _kept(sources, None, language, settings, out))
        write_csv(with_all_columns(parts), out)


def _is_our_table(path: Path) -> bool:
    with open_text(path) as file:
        return file.readline().rstrip().split(",")[: len(_COLUMNS)] == _COLUMNS


def _kept(
    sources: Sequence[str], frame: pd.DataFrame | None, language: str, settings: Settings, out: Path | None = None
) -> Iterator[pd.DataFrame]:
    if language.lower() == EMODE:
        yield from early_sentences(parameters_for(sources, language="en", settings=settings), frame, out)
        return
    params = parameters_for(sources, language=language, settings=settings)
    corpus = Extraction(params, "corpus", frame, out)
    for warning in corpus.survey.warnings:
        log.warning(warning)
    fates: Counter[str] = Counter()
    for table in corpus.tables(label="Reading"):
        if params.filters.verb and corpus.pipeline:
            passed = table[table.removed_by == ""]
            verbless = [not has_verb(tags) for tags in tag(corpus.pipeline, as_read(params, "corpus", passed)).tags]
            table.loc[passed.index[verbless], "removed_by"] = "verb"
        fates.update(table.removed_by)
        yield table.loc[table.removed_by == "", [*_COLUMNS, *(name for name in table if name not in STANDARD_COLUMNS)]]

    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{key} {number:,}" for key, number in counts.most_common() if key) or "none"

    for line in filter(None, (*corpus.survey.notes, *corpus.survey.report(), corpus.on_formulas())):
        log.info(line)
    log.info(f"Cleaning rules that acted: {listed(corpus.cleaner.counts)}.")
    log.info(f"Kept {fates['']:,} of {count_of(fates.total(), 'sentence')}. Removed by filters: {listed(fates)}.")
