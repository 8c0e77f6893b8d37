"""From a study's corpora to sentences: read, clean, segment, and apply the filters that need only text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.logs import log
from syntaxlab.scans import Spool
from syntaxlab.stages.dependency.extraction import Extraction
from syntaxlab.stages.dependency.models import check_parsers, parser_names
from syntaxlab.stages.estimates import check_columns
from syntaxlab.stages.forecast import forecast_study
from syntaxlab.study import Study
from syntaxlab.study.inputs import fingerprints
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.tables import stacked
from syntaxlab.trends.rows import group_column


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A study's sentences, and an account of the text that they came from.

    `sentences` has every sentence, with the filter that removed it, or "", in `removed_by`. `passages`
    counts the sources' speeches, rows or files by what became of them. `notes` lists the dates that were
    corrected, the files that were not read and each warning, and `cleaned` what each cleaning rule did. `copies`
    has the documents whose text another has too, and `formulas` the sentences that recur in several.
    """

    sentences: Any
    passages: pd.DataFrame
    notes: pd.DataFrame
    cleaned: pd.DataFrame
    copies: pd.DataFrame = field(default_factory=pd.DataFrame)
    formulas: pd.DataFrame = field(default_factory=pd.DataFrame)


def read_sentences(study: Study, *, tables: Mapping[str, pd.DataFrame] | None = None, scan: bool = False) -> Reading:
    """Split each corpus into tokenized sentences. The verb filter is left to `draw_sample`.

    `tables` gives a DataFrame, by the corpus's name, for each corpus whose source is "dataframe". With `scan`, the
    `sentences` stay on disk, as with `Study.scan`.
    """
    params, tables = study.params, tables or {}
    if not params.corpora:
        raise UserError("The study has no `corpora`. Add one, as in params/quickstart.yml.")
    if lacking := [name for name, corpus in params.corpora.items() if not corpus.source]:
        raise UserError(f"The corpus {lacking[0]} has no `source`. Name its files, or run only notebook 04.")
    if unknown := [name for name in tables if name not in params.corpora]:
        raise UserError(f'The study has no corpus "{unknown[0]}". {suggest(unknown[0], params.corpora)}')
    files = fingerprints(params, study.folder)
    # Every file and model is opened before the long work begins, so that a mistake shows at once.
    corpora = {name: Extraction(params, name, tables.get(name), study.folder) for name in params.corpora}
    given = {name: corpus.survey.scheme for name, corpus in corpora.items() if corpus.survey.parsed}
    check_parsers(study, given=given)
    for name, corpus in corpora.items():
        for warning in corpus.survey.warnings:
            log.warning(f"{name}: {warning}")

    words = {name: int(corpus.survey.tally.documents().words.sum()) for name, corpus in corpora.items()}
    forecast_study(study, words, {name: parser_names(params, name, given) for name in corpora})

    sentences = Spool(study.folder)
    for name, corpus in corpora.items():
        store = study.folder / "shards" / "segment"
        count = 0
        for part in corpus.tables(label=f"Segmenting {name}", id_prefix=f"{name}:", store=store):
            sentences.add(stacked({name: part}, "corpus"))
            count += len(part)
        if not count:
            raise UserError(f"Cleaning leaves no text of the corpus {name}. Check text_column and `cleaning`.")
        lines = [
            f"{name}: {count_of(count, 'sentence')}.",
            *corpus.survey.report(),
            corpus.on_formulas(),
        ]
        log.info("\n".join(filter(None, lines)))
        if found := corpus.survey.notes:
            log.info(f"tables/notes.csv has {count_of(len(found), 'note')} on the sources.")

    table = sentences.scan()
    columns = table.blank.assign(period="")
    group_column(columns, params.cluster, "in the corpora, which `cluster` names")  # now, and not after the parsing
    if not params.historical:  # whose texts may have the column
        check_columns(params, columns.assign(**dict.fromkeys(["verb", "context"] if params.constructions else [], "")))

    inputs = {name: corpus.survey.sha256 for name, corpus in corpora.items()}
    models = {name: corpus.pipeline.fingerprint for name, corpus in corpora.items() if corpus.pipeline}
    warnings = [f"{name}: {warning}" for name, corpus in corpora.items() for warning in corpus.survey.warnings]
    formulas = [f"{name}: {said}" for name, corpus in corpora.items() if (said := corpus.on_formulas())]
    told = {"warnings": warnings, "formulas": formulas}
    RunFolder(study).record("reading", inputs=inputs, files=files, models=models, given=given, **told)
    about = {
        "passages": {name: corpus.survey.fates for name, corpus in corpora.items()},
        "notes": {
            name: pd.DataFrame([*corpus.survey.warnings, *corpus.survey.notes], columns=["note"])
            for name, corpus in corpora.items()
        },
        "copies": {name: corpus.survey.copies for name, corpus in corpora.items()},
        "formulas": {name: corpus.formulas.table() for name, corpus in corpora.items()},
        "cleaned": {name: corpus.cleaned() for name, corpus in corpora.items()},
    }
    saved = {key: study.save_table(key, stacked(parts, "corpus")) for key, parts in about.items()}
    return Reading(sentences=table if scan else table.frame().reset_index(drop=True), **saved)
