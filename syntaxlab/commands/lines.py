"""Parsing a file that has one sentence a line, without a study."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.dependency.trees import NO_HEAD, Tree, sentence_fields
from syntaxlab.dependency.writing import write_treebank
from syntaxlab.errors import UserError, count_of
from syntaxlab.files import open_text
from syntaxlab.logs import log
from syntaxlab.metrics.flat import faults_of
from syntaxlab.models.devices import resolve_device
from syntaxlab.names import MAX_WORDS
from syntaxlab.parsers import Parse, Parser, load_parser
from syntaxlab.parsers.protocol import closing
from syntaxlab.study.crashes import despite_crashes
from syntaxlab.study.schema import language_code
from syntaxlab.text.protocol import TextPipeline
from syntaxlab.text.registry import default_model, load_text_model
from syntaxlab.text.spacy_models import RULES, models_for

_LINES = 2000  # at a time, so that memory stays flat


def parse_lines(path: Path, out: Path, *, parser: str, language: str, model: str, tokenized: bool, device: str) -> None:
    """Write CoNLL-U. A sentence's id is its line's number; empty lines are counted and skipped."""
    try:
        language = language_code(language)
    except ValueError as error:
        raise UserError(f"--language: {error}") from None
    if device != "auto":
        resolve_device(device)
    counts: Counter[str] = Counter()
    lines = numbered_lines(path, counts)
    first = list(islice(lines, _LINES))
    if not first:
        raise UserError(f"{path} holds no text. Write one sentence a line.")
    if sum(line.count("\t") == 9 for _, line in first[:20]) > 1:
        raise UserError(f"{path} looks like CoNLL-U. Name a file with one sentence a line.")
    loaded = load_parser(parser, language=language, device=device)
    pipeline = load_text_model(_model(model, parser, language), language=language, device=device)

    def parsed() -> Iterator[Tree]:
        batch = first
        while batch:
            texts = [unicodedata.normalize("NFC", " ".join(line.split())) for _, line in batch]
            sentences = (
                [Sentence(text=t, words=t.split()) for t in texts] if tokenized else list(pipeline.tokenize(texts))
            )
            yield from _parse(loaded, pipeline, [number for number, _ in batch], sentences, counts)
            batch = list(islice(lines, _LINES))

    with closing(loaded):
        write_treebank(parsed(), out)
    notes = {
        "empty": "Empty lines skipped",
        "long": f"Sentences of over {getattr(loaded, 'max_words', MAX_WORDS)} words, parsed in pieces",
        "invalid": "Sentences without a valid tree",
    }
    print(
        f"Parsed {count_of(counts['sentences'], 'sentence')}, {count_of(counts['words'], 'word')}, with {loaded.name}.",
        *(f"{note}: {counts[key]:,}." for key, note in notes.items() if counts[key]),
        file=sys.stderr,
    )
    if loaded.scheme != "UD":
        log.warning(f"the scheme of {loaded.name} is {loaded.scheme}, not Universal Dependencies.")


def _model(model: str, parser: str, language: str) -> str:
    if model != "auto":
        return model
    model = default_model(language, [parser], own_parsers=True)
    installed, small = models_for(language)
    if model == small and not installed:
        print(f'No tagger for "{language}" is installed: the words are split by rules and not tagged.', file=sys.stderr)
        return RULES
    return model


def numbered_lines(path: Path, counts: Counter[str]) -> Iterator[tuple[int, str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line := line.replace("\ufeff", "").strip():
                yield number, line
            else:
                counts["empty"] += 1


def _parse(
    parser: Parser, pipeline: TextPipeline, numbers: list[int], sentences: list[Sentence], counts: Counter[str]
) -> list[Tree]:
    sentences = [
        replace(sentence, tags=tags) for sentence, tags in zip(sentences, pipeline.tag(sentences), strict=True)
    ]

    def unparsed(one: list[Sentence], error: str) -> list[Parse]:
        log.warning(f'{parser.name} crashed on "{one[0].text[:60]}" ({error}). It gets no tree.')
        return [Parse(heads=[NO_HEAD] * len(one[0].words), relations=["_"] * len(one[0].words))]

    parses = [found for part in despite_crashes(sentences, parser.parse, unparsed) for found in part]
    trees = [
        Tree(sent_id=str(number), heads=found.heads, relations=found.relations, **sentence_fields(sentence))
        for number, sentence, found in zip(numbers, sentences, parses, strict=True)
    ]
    invalid = sum(map(bool, faults_of(trees)))
    counts.update(sentences=len(trees), words=sum(map(len, trees)), invalid=invalid)
    counts.update(long=sum(len(parsed) > getattr(parser, "max_words", MAX_WORDS) for parsed in trees))
    return trees
