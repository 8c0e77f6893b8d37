"""From a study's corpora to sentences: read, clean, segment, and apply the filters that need only text."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from syntaxlab.corpora.reading import read_passages, read_sotu, selected
from syntaxlab.errors import UserError, count_of
from syntaxlab.hashing import digest_code
from syntaxlab.names import TOO_LONG
from syntaxlab.study import Study
from syntaxlab.study.schema import Corpus
from syntaxlab.study.shards import map_shards, split
from syntaxlab.text.cleaning import clean
from syntaxlab.text.filters import first_failed, rejoin_semicolons
from syntaxlab.text.protocol import TextPipeline
from syntaxlab.text.spacy_models import SpacyText

_SHARD_CHARACTERS = 300_000


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What `read_sentences` found.

    `sentences` has every sentence, with the filter that removed it, or "", in `removed_by`. `rows`
    counts the sources' rows by what became of them, and `cleaned` what each cleaning rule removed.
    """

    sentences: pd.DataFrame
    rows: pd.DataFrame
    cleaned: pd.DataFrame


def text_pipeline(corpus: Corpus) -> TextPipeline:
    return SpacyText(corpus.text_model, language=corpus.language)


def read_sentences(study: Study) -> Reading:
    """Split each corpus into tokenized sentences. The verb filter is left to `draw_sample`."""
    corpora = study.params.corpora
    # Every corpus and model is opened before the long work begins, so that a mistake shows at once.
    passages = {name: _passages(corpus) for name, corpus in corpora.items()}
    fates = {name: _fates(passages[name], corpus) for name, corpus in corpora.items()}
    pipelines = {name: text_pipeline(corpus) for name, corpus in corpora.items()}

    tables, removals, rows = [], [], []
    for name in corpora:
        fate, table = fates[name], passages[name][fates[name] == "read"]
        rules = [rule for rule, on in study.params.cleaning if on]
        paragraphs, removed = zip(*(clean(text, rules=rules) for text in table.text), strict=True)
        removals += [(name, rule, text) for found in removed for rule, text in found]
        fate[table.index[[not found for found in paragraphs]]] = "no text after cleaning"
        if not any(paragraphs):
            raise UserError(f"{corpora[name].source}: cleaning leaves no text. Check text_column and `cleaning`.")
        rows += [(name, what, len(group), group.index[0]) for what, group in fate.groupby(fate, sort=False)]
        tables.append(_sentences(study, name, table.assign(text=paragraphs), pipelines[name]))
        left_out = "".join(f"; {n:,} left out: {what}" for what, n in fate[fate != "read"].value_counts().items())
        print(
            f"{name}: {count_of(len(tables[-1]), 'sentence')} from {count_of((fate == 'read').sum(), 'row')}{left_out}."
        )

    inputs = {name: hashlib.sha256(table.to_json().encode()).hexdigest() for name, table in passages.items()}
    study._record("reading", inputs=inputs, models={name: found.fingerprint for name, found in pipelines.items()})
    return Reading(
        sentences=pd.concat(tables, ignore_index=True),
        rows=study.save_table("rows", pd.DataFrame(rows, columns=["corpus", "fate", "rows", "first_row"])),
        cleaned=study.save_table("cleaned", _count_removals(removals)),
    )


def _passages(corpus: Corpus) -> pd.DataFrame:
    if corpus.source == "sotu":
        return read_sotu()
    columns = {"text": corpus.text_column, "date": corpus.date_column, "document": corpus.document_column}
    return read_passages(Path(corpus.source), columns=columns, date_order=corpus.date_order, language=corpus.language)


def _fates(passages: pd.DataFrame, corpus: Corpus) -> pd.Series:
    fates = pd.Series("read", index=passages.index)
    fates[passages.date == ""] = "no date"
    fates[passages.text == ""] = "no text"
    fates[~selected(passages, corpus.where, source=corpus.source)] = "not chosen by where"
    if not (fates == "read").any():
        raise UserError(
            f"{corpus.source}: no row can be used ({', '.join(fates.unique())}). "
            "Check text_column, date_column and where."
        )
    return fates


def _sentences(study: Study, name: str, passages: pd.DataFrame, pipeline: TextPipeline) -> pd.DataFrame:
    """`passages` holds a list of paragraphs in each `text`."""
    paragraphs = passages.text.explode().dropna().astype(str).to_frame()
    shards = split(paragraphs, paragraphs.text.str.len(), size=_SHARD_CHARACTERS)
    results = map_shards(
        partial(_segment, pipeline),
        shards,
        folder=study.folder / "shards" / "segment",
        recipe=[pipeline.fingerprint, digest_code("text", "stages/reading.py")],
        label=f"Segmenting {name}",
    )
    found = pd.concat(
        result.set_axis(shard.index[result.paragraph]) for shard, result in zip(shards, results, strict=True)
    )
    source = passages.drop(columns="text").loc[found.index].reset_index(drop=True)
    found = found.reset_index(drop=True)

    prefix = (f"{name}:" + source.document).str.replace(r"\s+", "_", regex=True)  # CoNLL-U ids hold no spaces
    position, length = prefix.groupby(prefix).cumcount() + 1, found.words.map(len)
    filters = [key for key, on in study.params.filters if on]
    failed = found.text.map(partial(first_failed, filters=filters))
    table = {
        "corpus": name,
        "sent_id": prefix + ":" + position.astype(str),
        "document": source.pop("document"),
        "position": position,
        "date": source.pop("date"),
        "length": length,
        "removed_by": failed.where(length <= study.params.max_words, TOO_LONG),
        "text": found.text,
        "words": found.words,
    }
    return pd.DataFrame(table).join(source)


def _segment(pipeline: TextPipeline, shard: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (number, sentence.text, list(sentence.words))
        for number, (paragraph, sentences) in enumerate(zip(shard.text, pipeline.segment(shard.text), strict=True))
        for sentence in rejoin_semicolons(paragraph, sentences)
    ]
    return pd.DataFrame(rows, columns=["paragraph", "text", "words"])


def _count_removals(removals: list[tuple[str, str, str]]) -> pd.DataFrame:
    table = pd.DataFrame(removals, columns=["corpus", "rule", "text"])
    rows = [
        (corpus, rule, len(texts), " | ".join(texts.value_counts().index[:5]))
        for (corpus, rule), texts in table.groupby(["corpus", "rule"], sort=False).text
    ]
    return pd.DataFrame(rows, columns=["corpus", "rule", "removed", "commonest"])
