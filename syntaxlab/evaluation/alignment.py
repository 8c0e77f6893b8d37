"""Pairing the sentences of a gold and a system file, which may split the same text in different places."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError

#: Sentences of each side that cover the same text. The system's are none where it skipped a sentence.
Pair = tuple[Sequence[Tree], Sequence[Tree]]


def compact(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def characters(parsed: Tree) -> str:
    return "".join(compact(token.form) for token in parsed.sentence.tokens)


def pair_up(gold: Sequence[Tree], system: Sequence[Tree]) -> list[Pair]:
    """The system may lack whole gold sentences, up to half of them. Any other difference in the text is an error."""
    gold_texts, system_texts = list(map(characters, gold)), list(map(characters, system))
    text, ends = "".join(system_texts), {end: i for i, end in enumerate(accumulate(map(len, system_texts)), 1)}
    pairs: list[Pair] = []
    waiting: list[Tree] = []
    position, used, skipped, furthest = 0, 0, 0, (0, 0)
    for number, (parsed, own) in enumerate(zip(gold, gold_texts, strict=True)):
        if text.startswith(own, position) and (waiting or _leads_on(gold_texts, number, text, position, ends)):
            waiting.append(parsed)
            position += len(own)
            furthest = (number + 1, position)
            if position in ends:
                pairs.append((waiting, system[used : ends[position]]))
                waiting, used = [], ends[position]
        elif waiting:
            break
        else:
            pairs.append(([parsed], []))
            skipped += 1
    if waiting or position < len(text) or 2 * skipped > len(gold):
        start = (0, 0) if 2 * skipped > len(gold) and position == len(text) else furthest
        raise UserError(_difference(gold[start[0] :] or gold[-1:], system, start[1], ended=start[0] == len(gold)))
    return pairs


def _leads_on(gold: list[str], number: int, text: str, position: int, ends: dict[int, int]) -> bool:
    """Whether the texts agree up to a shared break: a skipped "Yes" must not take the start of "Yes, I do."."""
    for own in (gold[i] for i in range(number, len(gold))):
        if not text.startswith(own, position):
            return False
        position += len(own)
        if position in ends:
            return True
    return False


def _difference(gold: Sequence[Tree], system: Sequence[Tree], position: int, *, ended: bool) -> str:
    expected = "" if ended else "".join(map(characters, gold))
    same = len(os.path.commonprefix([expected, "".join(map(characters, system))[position:]]))
    return (
        "The two files are not of the same text. The first difference:\n"
        f"  gold    {_context(gold, 10**12 if ended else same)}\n  system  {_context(system, position + same)}\n"
        "Parse the gold file's `# text` lines as they are, in their order."
    )


def _context(sentences: Sequence[Tree], position: int) -> str:
    starts = [0, *accumulate(len(characters(parsed)) for parsed in sentences)]
    if position >= starts[-1]:
        return f"{sentences[-1].place}: the file ends after this sentence" if sentences else "is empty"
    number = bisect_right(starts, position) - 1
    forms = [token.form for token in sentences[number].sentence.tokens]
    at = bisect_right(list(accumulate(len(compact(form)) for form in forms)), position - starts[number])
    shown = " ".join([*forms[max(0, at - 4) : at], f">>{forms[at]}<<", *forms[at + 1 : at + 5]])
    return f"{sentences[number].place or sentences[number].sent_id}: {shown}"
