"""From a parser's name in a parameter file to its adapter."""

from syntaxlab.errors import UserError, suggest
from syntaxlab.parsers.protocol import Parser
from syntaxlab.parsers.spacy_parser import SpacyParser

_LIBRARIES = {"spacy": SpacyParser}


def load_parser(name: str, *, language: str, any_language: bool = False) -> Parser:
    """Load LIBRARY:MODEL, such as "spacy:en_core_web_sm" or "spacy:/a/model/folder".

    A model for another language is an error; with `any_language`, only a warning.
    """
    library, colon, model = name.partition(":")
    if not colon or not model:
        raise UserError(f'The parser "{name}" needs a library and a model. Write it like spacy:en_core_web_sm.')
    if library not in _LIBRARIES:
        raise UserError(f'The parser "{name}" names the unknown library "{library}". {suggest(library, _LIBRARIES)}')
    return _LIBRARIES[library](model, language=language, any_language=any_language)
