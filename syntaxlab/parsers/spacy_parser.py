"""spaCy's dependency parsers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxlab.parsers.protocol import Parse, scheme_of
from syntaxlab.text import Sentence
from syntaxlab.text.spacy_models import ENCODERS, SpacyModel


class SpacyParser:
    """A `Parser`. spaCy's English models follow ClearNLP and its German ones TIGER, not UD."""

    def __init__(self, model: str, *, language: str, any_language: bool) -> None:
        self._model = SpacyModel(
            str(Path(model).absolute()) if "/" in model else model, language=language, any_language=any_language
        )
        parser: Any = self._model.nlp.get_pipe(self._model.require("parse", "parser"))
        self.name = Path(model).name
        self.fingerprint = self._model.fingerprint
        self.scheme = scheme_of(parser.labels)
        # The transitions are projective, but arcs that were lifted in training ("a||b") are put back.
        self.crossing_arcs = any("||" in move for move in parser.move_names)

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        return [
            Parse(
                heads=[0 if token.head.i == token.i else token.head.i + 1 for token in doc],
                relations=["root" if token.dep_ == "ROOT" else token.dep_ for token in doc],
            )
            for doc in self._model.run(map(self._model.doc, sentences), [*ENCODERS, "parser"])
        ]
