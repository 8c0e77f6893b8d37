"""Loading the model that segments and tags a corpus, by its name."""

from collections.abc import Sequence
from pathlib import Path

from syntaxlab.models.folder import check_language, is_model, starter_folder
from syntaxlab.names import STARTER_LANGUAGES, STARTER_TEXT, has_slash
from syntaxlab.text.protocol import TextPipeline
from syntaxlab.text.spacy_models import SpacyText, models_for


def default_model(language: str, parsers: Sequence[str], *, own_parsers: bool) -> str:
    """What `model: auto` means. Without `own_parsers`, the parsers may be meant for another corpus's language."""
    spacy = [name.removeprefix("spacy:") for name in parsers if name.startswith("spacy:")]
    spacy = [model for model in spacy if not (has_slash(model) and is_model(Path(model)))]
    others = [name for name in parsers if name != "given" and name.removeprefix("spacy:") not in spacy]
    stanza = [name for name in others if name.partition(":")[0] == "stanza" and not is_model(Path(name[7:]))]
    if stanza:
        return stanza[0]
    if others and language in STARTER_LANGUAGES:
        return STARTER_TEXT
    installed, small = models_for(language)
    suitable = [model for model in spacy if own_parsers or has_slash(model) or model.startswith(f"{language}_")]
    return [*installed, *suitable, STARTER_TEXT if language in STARTER_LANGUAGES else small][0]


def load_text_model(model: str, *, language: str, device: str) -> TextPipeline:
    library, _, package = model.partition(":")
    if library == "stanza":
        from syntaxlab.text.stanza_models import StanzaText

        return StanzaText(package or "default", language=language, device=device)
    if model == STARTER_TEXT or (has_slash(model) and is_model(Path(model))):
        from syntaxlab.text.trained import TrainedText

        folder = starter_folder(model, language) if model == STARTER_TEXT else Path(model)
        pipeline = TrainedText(folder, device=device)
        check_language(folder, pipeline.card, language, only_warn=True)
        return pipeline
    return SpacyText(model.removeprefix("spacy:"), language=language, any_language=True)
