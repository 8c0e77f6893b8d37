"""Joining and dividing sentences: the treebank's are single main clauses, and EEBO's run to a full stop."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from syntaxlab.names import SENTENCE_ENDS
from syntaxlab.penn.bracketing import Bracketing, Span

_POSSESSORS = ("N", "NS", "NPR", "NPRS", "ONE", "OTHER", "OTHERS")


def runs(sentences: Iterable[tuple[object, Bracketing]], *, longest: int) -> Iterator[list[Bracketing]]:
    """Consecutive sentences of one document, given as (document, sentence), up to one that ends in . ! or ?"""
    run: list[Bracketing] = []
    last: object = None
    for document, sentence in sentences:
        too_long = sum(map(len, run)) + len(sentence) > longest
        if run and (document != last or run[-1].words[-1] in SENTENCE_ENDS or too_long):
            yield run
            run = []
        run.append(sentence)
        last = document
    if run:
        yield run


def joined(sentences: Sequence[Bracketing]) -> Bracketing:
    """The sentences in a row, under the first one's ID."""
    words: list[str] = []
    spans: list[Span] = []
    for sentence in sentences:
        spans += [Span(start + len(words), stop + len(words), label) for start, stop, label in sentence.spans]
        words += sentence.words
    return replace(sentences[0], words=words, tags=[tag for one in sentences for tag in one.tags], spans=spans)


def with_possessives(sentence: Bracketing) -> Bracketing:
    """With each possessive 's attached to its word, as EEBO's tokenizer leaves it. PCEEC2 often splits it off."""
    words: list[str] = []
    tags: list[str] = []
    gaps = []
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        gaps.append(len(words))
        if (tag, word) == ("$", "'s") and words and words[-1][-1].isalpha():
            words[-1] += word
            if tags[-1] in _POSSESSORS:
                tags[-1] += "$"
        else:
            words.append(word)
            tags.append(tag)
    gaps.append(len(words))
    spans = [Span(gaps[start], gaps[stop], label) for start, stop, label in sentence.spans if gaps[start] < gaps[stop]]
    return replace(sentence, words=words, tags=tags, spans=spans)


def clauses(row: Bracketing) -> list[Bracketing]:
    """A sentence for each outermost phrase. Words between two go to the first; words before all, to the first too."""
    outer: list[Span] = []
    for span in row.spans:
        if not outer or span.start >= outer[-1].stop:
            outer.append(span)
    cuts, found = [0, *(span.start for span in outer[1:]), len(row)], []
    for root, start, stop in zip(outer, cuts, cuts[1:], strict=False):
        inner = [Span(i - start, j - start, label) for i, j, label in row.spans if start <= i < stop]
        whole = (root.start - start, root.stop - start)
        spans = [Span(0, stop - start, span.label) if span[:2] == whole else span for span in inner]
        found.append(replace(row, words=row.words[start:stop], tags=row.tags[start:stop], spans=spans))
    return found or [row]
