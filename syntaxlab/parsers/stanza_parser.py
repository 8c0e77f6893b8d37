"""Stanza's parser: a pretrained package, or a model from notebook 03."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.models.folder import intact
from syntaxlab.models.vocabulary import plain
from syntaxlab.names import has_slash
from syntaxlab.parsers.protocol import scheme_of
from syntaxlab.parsers.repair import Adapter, Arcs
from syntaxlab.text.stanza_models import StanzaModel, annotate, annotation_in, fingerprint_of, quiet

STANZA_FILE = "parser.pt"


def untagged(words: Sequence[str]) -> list[dict[str, Any]]:
    """Stanza's input for a model of ours, which reads no tags, and whose lemmas are the forms."""
    forms = map(plain, words)
    return [{"id": (i,), "text": form, "lemma": form, "upos": "X", "xpos": "X"} for i, form in enumerate(forms, 1)]


def _adapter(name: str, pipeline: Any, *, own: bool) -> Adapter:
    """A pretrained pipeline tags and lemmatizes the shared words itself, as it was trained."""

    def arcs(sentences: list[Sentence]) -> list[Arcs]:
        given = [untagged(sentence.words) if own else sentence.words for sentence in sentences]
        return [
            (
                [word.head for word in found.words],
                ["dep" if "<" in word.deprel else word.deprel for word in found.words],
                {} if own else annotation_in(found),
            )
            for found in annotate(pipeline, given)
        ]

    scheme = scheme_of(pipeline.processors["depparse"].get_known_relations())
    return Adapter(name=name, scheme=scheme, fingerprint=fingerprint_of(pipeline), arcs=arcs)


def pretrained(model: str, *, language: str, device: str) -> Adapter:
    name = Path(model).name if has_slash(model) else "stanza" if model == "default" else f"stanza-{model}"
    stanza = StanzaModel(model, language=language, device=device)
    return _adapter(name, stanza.load("tokenize,pos,lemma,depparse", tokenize_pretokenized=True), own=False)


def trained(name: str, folder: Path, *, language: str, device: str) -> Adapter:
    import stanza

    quiet()
    options = {"depparse_pretagged": True, "depparse_model_path": str(folder / STANZA_FILE), "device": device}
    with intact(folder):
        pipeline = stanza.Pipeline(
            language, str(folder), processors="depparse", download_method=None, allow_unknown_language=True, **options
        )
    return _adapter(name, pipeline, own=True)
