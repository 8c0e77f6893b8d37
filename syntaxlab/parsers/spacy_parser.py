"""spaCy's dependency parsers: its own pipelines, and those that notebook 03 trains on UD."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.models import spacy_network
from syntaxlab.models.folder import Card, fingerprint
from syntaxlab.parsers.protocol import scheme_of
from syntaxlab.parsers.repair import Adapter, Arcs, batched
from syntaxlab.text.spacy_models import ENCODERS, LEMMATIZERS, TAGGERS, SpacyModel


def pretrained(name: str, *, language: str, any_language: bool) -> Adapter:
    """spaCy's English models follow ClearNLP and its German ones TIGER, not UD."""
    model = SpacyModel(name, language=language, any_language=any_language)
    parser: Any = model.nlp.get_pipe(model.require("parse", "parser"))

    def arcs(sentences: Sequence[Sentence]) -> list[Arcs]:
        docs = model.run(map(model.doc, sentences), [*ENCODERS, *TAGGERS, *LEMMATIZERS, "parser"])
        return [(*spacy_network.tree_of(doc), model.annotation_in(doc)) for doc in docs]

    return _adapter(arcs, parser, name=Path(name).name, scheme=scheme_of(parser.labels), fingerprint=model.fingerprint)


def trained(name: str, folder: Path, card: Card) -> Adapter:
    nlp, version = spacy_network.load_pipeline(folder, card), f"spacy {spacy.__version__} {fingerprint(folder)}"

    def arcs(sentences: Sequence[Sentence]) -> Sequence[Arcs]:
        return spacy_network.predict(nlp, [sentence.words for sentence in sentences])

    return _adapter(arcs, nlp.get_pipe("parser"), name=name, scheme=card.scheme, fingerprint=version)


def _adapter(arcs: Any, parser: Any, **about: Any) -> Adapter:
    # The transitions are projective, but arcs that were lifted in training ("a||b") are put back.
    crossing = any("||" in move for move in parser.move_names)
    return Adapter(arcs=batched(arcs, words=2000), crossing_arcs=crossing, **about)
