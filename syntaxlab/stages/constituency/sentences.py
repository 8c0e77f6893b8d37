"""A corpus's sentences under the rules for Early Modern English."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from syntaxlab.corpora.passages import Passage
from syntaxlab.corpora.tei_text import joined_at_hyphens
from syntaxlab.errors import count_of
from syntaxlab.logs import log
from syntaxlab.names import EMODE
from syntaxlab.stages.survey import Survey
from syntaxlab.study.schema import Parameters
from syntaxlab.tables import free_names
from syntaxlab.text import emode

_ROWS = 20_000  # at a time
_OWN = ("sent_id", "document", "date", "text", "tokens")


def early_sentences(params: Parameters, frame: pd.DataFrame | None, out: Path | None) -> Iterator[pd.DataFrame]:
    """`text` is as printed, and `tokens` has spaces between the words. Logs what the two filters left out."""
    corpus = params.corpora["corpus"].model_copy(update={"language": EMODE})
    survey = Survey(params.model_copy(update={"corpora": {"corpus": corpus}}), "corpus", frame, out)
    for warning in survey.warnings:
        log.warning(warning)
    characters, sentences, words, positions = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for passage in survey:
        characters.update("".join(_paragraphs(passage)))
    rare, rows = emode.rare_characters(characters, int(survey.fates.words.iloc[0])), []
    for passage in survey:
        stem = re.sub(r"\s+", "_", passage.document)
        about = {free_names(passage.metadata, _OWN).get(key, key): value for key, value in passage.metadata.items()}
        for sentence in (sentence for paragraph in _paragraphs(passage) for sentence in emode.sentences_in(paragraph)):
            fate = emode.removed_by(sentence.text, len(sentence.words), rare, emode.MAX_TOKENS)
            positions[stem] += 1
            sentences[fate] += 1
            words[fate] += len(sentence.words)
            if not fate:
                name = f"{stem}:{positions[stem]}"
                cells = (name, passage.document, passage.date, sentence.text, " ".join(sentence.words))
                rows.append(dict(zip(_OWN, cells, strict=True)) | about)
        if len(rows) >= _ROWS:
            yield pd.DataFrame(rows)
            rows = []
    if rows:
        yield pd.DataFrame(rows)
    filters = (emode.RARE, emode.LONG)
    removed = "; ".join(f"{why} {sentences[why]:,} ({count_of(words[why], 'word')})" for why in filters)
    kept = f"Kept {sentences['']:,} of {count_of(sentences.total(), 'sentence')}, with {count_of(words[''], 'word')}."
    log.info("\n".join([*survey.notes, *survey.report(), f"{kept} Removed by filters: {removed}."]))


def _paragraphs(passage: Passage) -> list[str]:
    text = unicodedata.normalize("NFC", re.sub(r"[∣¦\xad]\s*", "", passage.text.replace("ſ", "s")))
    text = joined_at_hyphens(text)
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)]
