"""spaCy's dependency parsers: its own pipelines, and those that notebook 03 trains on UD."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.models import spacy_network
from syntaxlab.models.folder import Card, fingerprint
from syntaxlab.parsers.protocol import Parse, scheme_of
from syntaxlab.parsers.repair import Arcs, batched, valid_trees
from syntaxlab.text.spacy_models import ENCODERS, SpacyModel


class _Spacy:
    def __init__(self, name: str, parser: Any) -> None:
        self.name = name
        # The transitions are projective, but arcs that were lifted in training ("a||b") are put back.
        self.crossing_arcs = any("||" in move for move in parser.move_names)

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        return valid_trees(batched(self._arcs, words=2000), sentences)

    def _arcs(self, sentences: Sequence[Sentence]) -> Sequence[Arcs]:
        raise NotImplementedError


class SpacyParser(_Spacy):
    """A `Parser`. spaCy's English models follow ClearNLP and its German ones TIGER, not UD."""

    def __init__(self, model: str, *, language: str, any_language: bool) -> None:
        self._model = SpacyModel(
            str(Path(model).absolute()) if "/" in model else model, language=language, any_language=any_language
        )
        parser: Any = self._model.nlp.get_pipe(self._model.require("parse", "parser"))
        super().__init__(Path(model).name, parser)
        self.fingerprint, self.scheme = self._model.fingerprint, scheme_of(parser.labels)

    def _arcs(self, sentences: Sequence[Sentence]) -> Sequence[Arcs]:
        return list(map(spacy_network.tree_of, self._model.run(map(self._model.doc, sentences), [*ENCODERS, "parser"])))


class TrainedSpacy(_Spacy):
    """A `Parser` from a model folder of ours."""

    def __init__(self, name: str, folder: Path, card: Card) -> None:
        import spacy

        self._nlp = spacy_network.load_pipeline(folder, card)
        super().__init__(name, self._nlp.get_pipe("parser"))
        self.fingerprint, self.scheme = f"spacy {spacy.__version__} {fingerprint(folder)}", card.scheme

    def _arcs(self, sentences: Sequence[Sentence]) -> Sequence[Arcs]:
        return spacy_network.predict(self._nlp, [sentence.words for sentence in sentences])
