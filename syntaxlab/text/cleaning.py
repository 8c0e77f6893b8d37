"""From a passage to clean paragraphs, before segmenting (Chen et al., section 3, step 1)."""

import re
import unicodedata
from collections.abc import Collection, Iterator

#: What each rule removes. The keys are those under `cleaning` in a parameter file.
RULES = {
    # A line that holds only a number, such as "[238" or "- 12 -". A blank line beside it goes too,
    # where the sentence runs on across the page.
    "page_numbers": re.compile(
        r"(?<=[^\s.!?:\"”])\s*\n[\[(–— -]*\d{1,4}[\])–— -]*(?=\n)\s*(?=\n[a-zäöüß])"
        r"|(?:\n|\A)[\[(–— -]*\d{1,4}[\])–— -]*(?=\n|\Z)"
    ),
    # An editor's note in square brackets, such as [Applause]; not letters supplied inside a word.
    "bracketed_notes": re.compile(r" ?(?<!\w)\[(?:[^\[\]\n]|\n(?!\n)){0,300}\](?!\w)\*?"),
    # A bullet or dash that opens a paragraph.
    "list_markers": re.compile(r"(?:(?<=\n\n)|\A)(?:[•▪◦] ?|[*–-] |--+ ?|—+ ?)"),
}

_INVISIBLE = re.compile(r"\u00ad\s*|[\x00-\x08\x0e-\x1b\x7f\u200b\u2060\ufeff]")
_LINE_END = re.compile(r"_x000D_\n?|\r\n?|[\x0b\x0c\x85\u2028]")  # the first is Excel's carriage return
_SPACES = re.compile(r"[^\S\n]+")
_LONGEST = 100_000  # characters; spaCy refuses texts over a million


def clean(passage: str, *, rules: Collection[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """The passage's paragraphs, and (rule, text) for each thing that was removed.

    A blank line ends a paragraph; any other white space becomes one space. Spelling stays as it is.
    """
    text = _LINE_END.sub("\n", unicodedata.normalize("NFC", passage)).replace("\u2029", "\n\n")
    text = "\n".join(line.strip() for line in _SPACES.sub(" ", _INVISIBLE.sub("", text)).split("\n"))
    removed = []
    for name, pattern in RULES.items():
        if name in rules:
            removed += [(name, found.strip()) for found in pattern.findall(text)]
            text = pattern.sub("", text)
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n *\n", text))
    return [piece for paragraph in paragraphs for piece in _pieces(paragraph) if piece], removed


def _pieces(paragraph: str) -> Iterator[str]:
    """Cut a huge paragraph, after a sentence where one can be seen to end."""
    while len(paragraph) > _LONGEST:
        ends = [match.end() for match in re.finditer(r"[a-z]{4}[.!?] (?=[A-Z])", paragraph[:_LONGEST])]
        cut = ends[-1] if ends else paragraph.rfind(" ", 0, _LONGEST) + 1 or _LONGEST
        yield paragraph[:cut].strip()
        paragraph = paragraph[cut:]
    yield paragraph
