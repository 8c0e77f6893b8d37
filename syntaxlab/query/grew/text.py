"""The text of a request as a syntax tree, and errors that point into it."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import lark

from syntaxlab.errors import UserError, pointing

_EXPECTED = {
    "PATTERN": "pattern, with, without or global",
    "NAME": "a name such as X",
    "REFERENCE": "a feature such as X.lemma",
    "WORD": "a word",
    "STRING": "text in quotes",
    "SIGN": "a sign such as = or <>",
    "ORDER": "< or <<",
    "LINK": "-> or <->",
}
_PUNCTUATION = ("[", "]", "]->", "->", "-[", "{", "}", ",", ";", ")", "#")
_REWRITING = "Rules that rewrite trees are not supported. Keep only pattern, with, without and global."
#: What to do about text that starts like this, where it is not expected.
_CURES = {
    r"(commands|rule|strat|package|include|import)\b": _REWRITING,
    r"#BEGIN|lexicon\b": "Lexicons are not supported. List the values, as in [lemma=give|send].",
    r"!=|==": "Write = for equal and <> for unequal.",
    r'"(\\.|[^"\\\n])*$': "This quotation mark is never closed.",
    r"['‘’“”„]": 'Put text between straight double quotes: "...".',
    r"#|//": "A comment starts with %.",
    r"\]->": "To ask for an edge feature with any value, write 2=*.",
    r"\[": "Features have a clause of their own, as in X -> Y; Y [upos=NOUN].",
    r"-+>|-\s+\[|\]\s*[->]|<-": "An edge is written X -> Y or X -[label]-> Y, with no space inside the arrow.",
}


class Text:
    """A request or a clustering key. Its `name` opens the messages."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self._text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text.lstrip("\ufeff")))

    def error(self, at: "int | lark.Token", problem: str) -> UserError:
        at = at if isinstance(at, int) else at.start_pos or 0
        return UserError(pointing(self.name, self._text, at, problem))

    def parse(self, start: str) -> lark.Tree:
        """`start` is "request" or "key"."""
        try:
            return _parser().parse(self._text, start=start)
        except lark.UnexpectedInput as error:
            ended = getattr(getattr(error, "token", None), "type", "") == "$END"
            at = len(self._text.rstrip()) if ended else error.pos_in_stream or 0
            rest = self._text[at:].partition("\n")[0]
            found = "the text ends" if ended else f'"{rest.split()[0][:30]}" stands'
            allowed = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
            cure = next((f" {cure}" for sign, cure in _CURES.items() if re.match(sign, rest)), "")
            raise self.error(at, f"{found} where this is expected: {_in_words(allowed)}.{cure}") from None


def _in_words(terminals: set[str]) -> str:
    written = {terminal.pattern.value for terminal in _parser().terminals if terminal.name in terminals}
    choices = [words for name, words in _EXPECTED.items() if name in terminals]
    choices += [f'"{sign}"' for sign in _PUNCTUATION if sign in written]
    return ", or ".join(choices) or "nothing more"


@cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", start=["request", "key"], propagate_positions=True)
