"""spaCy's pretrained pipelines: loading them, and segmenting and tagging with them."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from syntaxlab.errors import UserError
from syntaxlab.hashing import digest_folder
from syntaxlab.text.protocol import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc

ENCODERS = ("tok2vec", "transformer")
_BATCH = 64


class SpacyModel:
    """An installed pipeline by name, or a saved one by its folder. Nothing is ever downloaded."""

    def __init__(self, name: str, *, language: str) -> None:
        import spacy

        installed = spacy.util.get_installed_models()
        if name not in installed and not (Path(name).is_absolute() and (Path(name) / "config.cfg").is_file()):
            if "/" in name:
                raise UserError(f"{name} is not a saved spaCy pipeline. Name the folder that holds its config.cfg.")
            raise UserError(
                f'The spaCy model "{name}" is not installed (there are: {", ".join(sorted(installed)) or "none"}). '
                f"Get it with `python -m spacy download {name}`, run with the Python of syntaxlab's environment."
            )
        self.name = name
        self.nlp = spacy.load(name, exclude=["ner", "lemmatizer"])
        for component in self.nlp.disabled:
            self.nlp.enable_pipe(component)
        if self.nlp.lang not in (language, "xx"):
            raise UserError(
                f'The spaCy model "{name}" is for the language "{self.nlp.lang}", but the corpus is in "{language}". '
                "Give that corpus its own `parsers` or `model`."
            )

    @cached_property
    def fingerprint(self) -> str:
        import spacy

        return f"spacy {spacy.__version__} {digest_folder(Path(str(self.nlp.path)))}"

    def require(self, purpose: str, *components: str) -> str:
        """The first of these components that the pipeline has."""
        for component in components:
            if component in self.nlp.pipe_names:
                return component
        raise UserError(f'The spaCy model "{self.name}" cannot {purpose}: it has no {components[0]}. Choose another.')

    def run(self, texts: Iterable["str | Doc"], components: Collection[str]) -> Iterator["Doc"]:
        idle = [name for name in self.nlp.pipe_names if name not in components]
        return self.nlp.pipe(texts, disable=idle, batch_size=_BATCH)

    def doc(self, sentence: Sentence) -> "Doc":
        """The sentence with its given words, marked as one sentence."""
        from spacy.tokens import Doc

        # The tokenizer also gives contractions the normal forms that the model was trained on.
        doc = self.nlp.make_doc(sentence.text)
        if [token.text for token in doc] != list(sentence.words):
            doc = Doc(self.nlp.vocab, words=list(sentence.words), spaces=sentence.spaces)
        for token in doc:
            token.is_sent_start = token.i == 0
        return doc


class SpacyText(SpacyModel):
    """A `TextPipeline`. It segments with the sentence recognizer, which is ten times as fast as the parser."""

    def segment(self, paragraphs: Iterable[str]) -> Iterator[list[Sentence]]:
        segmenter = self.require("split sentences", "senter", "sentencizer", "parser")
        encoders = [
            name
            for name in ENCODERS
            if name in self.nlp.pipe_names and segmenter in getattr(self.nlp.get_pipe(name), "listening_components", ())
        ]
        for doc in self.run(paragraphs, [*encoders, segmenter]):
            yield [Sentence(text=span.text, words=[token.text for token in span]) for span in doc.sents]

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        taggers = ("tagger", "morphologizer", "attribute_ruler")
        self.require("tag words", *taggers)
        for doc in self.run(map(self.doc, sentences), [*ENCODERS, *taggers]):
            yield [token.pos_ or "X" for token in doc]
