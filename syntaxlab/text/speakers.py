"""Telling "Präsident Dr. Köhler:" from "Ich frage Sie:" at the start of a line."""

import re

from syntaxlab.text.languages import Language

_PREFIX = re.compile(r"\*?([^\W\d_](?:[^:!?\"„“;]){1,140}?) ?:(?: |$)")
_OFFICE = r"\w*(?:präsidentin|Präsidentin|inisterin|ekretärin|anzlerin)|Kollegin|Abgeordnete"
_BRACKETS = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_LABEL = re.compile(
    r"(?:\w+ ){0,2}(?:date|updated?|title|author|editor|translator|language|encoding|source|subject|notes?|contents"
    r"|preface|introduction|publisher|publication|copyright|credits|summary|abstract|postscript|memorandum|edition"
    r"|titel|datum|quelle|verfasser|betreff|anmerkung|inhalt)|(?:chapter|book|part|section|act|scene|letter|volume"
    r"|article|appendix|kapitel|teil|theil|band)\b.*|p\.? ?s\.?|n\.? ?b\.?",
    re.IGNORECASE,
)
_IMPRINT = re.compile(
    r"(?:(?:re-?|im)?printed|published|sold) (?:for|by|and|at|in)\b|gedruckt\b|(?:im |druck und )?verlag\b"
    r"|(?-i:[A-Z][^.]{0,60}(?:(?:&|and) (?:Co|Sons?)\b|Press\b[.,]))",
    re.IGNORECASE,
)


def speaker_prefix(line: str, language: Language) -> tuple[str, str] | None:
    """The speaker's name and the rest of the line, if it begins with one."""
    if found := re.match(rf"({language.speaker_with_stop})\. (?=\S)", line):
        return found[1], line[found.end() :]
    found = _PREFIX.match(line)
    if not found:
        return None
    name, rest = found[1], line[found.end() :]
    words = _BRACKETS.sub("", name).replace(",", " ").split()
    if not words or rest[:1].islower() or not words[-1][0].isupper():
        return None
    if not all(word[0].isupper() or word in language.particles or re.fullmatch(r"vr\.", word) for word in words):
        return None
    if re.search(r"\w{5}\. ", name):  # a sentence has ended before the colon
        return None
    if re.search(language.salutation, name) or not re.search(r"[^\W\d_]|^$", rest) or rest.isupper():  # or a heading
        return None
    first = words[0].lower()
    titled = any(re.fullmatch(language.title, word.rstrip(".")) for word in words)
    if first in language.not_a_name or (first in language.stop_words and first not in language.particles):
        # "Herr Präsident:" addresses someone, but "The Earl of Crewe:" and "Frau Dr. Weber (CDU):" speak.
        is_name = first == "the" and titled
        is_name = is_name or (first == "frau" and len(words) > 1 and not re.fullmatch(_OFFICE, words[-1]))
    elif not words[0][0].isupper() or first in language.particles:
        is_name = bool(re.match(language.address, rest)) or name.endswith(")")
    else:
        plain = 2 <= len(words) <= 4 and "," not in name and not (set(words) - language.particles) & language.stop_words
        is_name = (titled or plain or name.endswith(")") or name.isupper()) and (bool(rest) or titled)
        is_name = is_name or (len(words) == 1 and bool(re.match(language.address, rest)))
    return (name, rest) if is_name else None


def is_heading(name: str, rest: str, passage: str, language: Language, *, has_author: bool) -> bool:
    """Whether a prefix that looks like a name is a heading, as "Labor Accord:" is.

    A label, and the place in an imprint, always is. One with a title or a party never is. Any other is if the source
    says who wrote the passage, if it has a digit, or if the passage has all its words in lower case too.
    """
    if _LABEL.fullmatch(name) or _IMPRINT.match(rest):
        return True
    words = re.findall(r"\w+", name)
    titled = re.fullmatch(language.speaker_with_stop, name) or any(re.fullmatch(language.title, word) for word in words)
    if titled or name.endswith(")"):
        return False
    return (
        has_author or any(map(str.isdigit, name)) or all(re.search(rf"\b{word.lower()}\b", passage) for word in words)
    )
