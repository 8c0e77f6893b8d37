"""Telling an editor's note, as in "We won [Applause].", from a word that she supplies, as in "that [he] will come"."""

import re
from collections.abc import Set

#: Marks that words are missing: COHA's run of @, of which a sentence may get only one, and an editor's sign of a gap
#: or of a doubtful reading.
_LOST = (
    r"(?i:[.… ?]{1,9}|(?:\w+ ){0,3}(?:illegible|unreadable|inaudible|unleserlich|torn|damaged|missing)|gap|blank"
    r"|(?!sic)(?:[\w'’-]+\s){0,4}[\w'’-]+\?)"
)
MASK = re.compile(rf"(?<!\S)@ @(?!\S)|^@ | @ ?[.?!]?$|\[{_LOST}\]")

_REMARK = re.compile(
    r"(?i:.*\b(?:sic|laugh\w*|applau\w+|cheers|boos|interruption|emphasis|italics|crossed|deleted|erased|struck|margin"
    r"|note|signed|seal|pause|cough\w*|crosstalk|phonetic|recte|ed|i\. ?e|viz|beifall|heiterkeit|zurufe?|unruhe|lachen"
    r"|official report)\b.*)|.*[\d:;.!?=\"].*|[^a-z]{2,}|[^I]|.*\bhear, hear.*",
    re.DOTALL,
)
_PRONOUN = re.compile(r"(?i)\b(?:he|she|they|it|er|sie|es) $")
_WORD = r"[\w'’-]+"
_MOST_WORDS = 5


def in_place_of(before: str, inside: str, after: str, stop_words: Set[str]) -> str | None:
    """What is to stand for text in square brackets: the words alone, "" for a note, or None to leave it as it is.

    Words that may correct the one before them, as in "if Congress presides [provides] the funds", are marked as
    doubtful, so that the sentence is left out.
    """
    opens = not before.strip() or re.search(r'[.!?]["”]?\s*$|\n\n\s*$', before) is not None
    following = after.lstrip(" \n")[:1]
    if opens and not following.islower():
        return ""
    if re.fullmatch(_LOST, inside):
        return None
    words = inside.split()
    if not words or len(words) > _MOST_WORDS or not inside.lstrip()[0].isalpha() or _REMARK.fullmatch(inside):
        return ""
    is_name = words[0][0].isupper() and words[0] != "I"
    explains_pronoun = _PRONOUN.search(before) and (is_name or words[0] in ("the", "der", "die", "das"))
    explains_name = is_name and re.search(r"(?<![.!?] )\b[A-ZÄÖÜ]\w+\s$", before)
    if explains_pronoun or explains_name or (is_name and "\n" in before[-1:] and not following.islower()):
        return ""
    previous = re.search(r"(\w+)\s$", before)
    may_correct = previous and stop_words.isdisjoint([previous[1].lower(), words[0].lower()])
    return f"[{' '.join(re.findall(_WORD, inside))}?]" if may_correct else inside
