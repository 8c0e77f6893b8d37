"""Joining and dividing sentences: the treebank's are single main clauses, and EEBO's run to a full stop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from syntaxlab.names import SENTENCE_ENDS
from syntaxlab.penn.bracketing import Bracketing, Empty, Span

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
    empties: list[Empty] = []
    indices: list[tuple[int, int]] = []
    for sentence in sentences:
        empties += [Empty(parent + len(spans), at + len(words), text) for parent, at, text in sentence.empties]
        indices += [(number + len(spans), index) for number, index in sentence.indices]
        spans += [Span(start + len(words), stop + len(words), label) for start, stop, label in sentence.spans]
        words += sentence.words
    tags = [tag for one in sentences for tag in one.tags]
    return replace(sentences[0], words=words, tags=tags, spans=spans, empties=empties, indices=indices, whole=False)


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
    spans = {at: Span(gaps[i], gaps[j], label) for at, (i, j, label) in enumerate(sentence.spans) if gaps[i] < gaps[j]}
    return _moved(replace(sentence, words=words, tags=tags), spans, lambda _, at: gaps[at])


def clauses(row: Bracketing) -> list[Bracketing]:
    """A sentence for each outermost phrase. Words between two go to the first; words before all, to the first too."""
    outer: list[Span] = []
    for span in row.spans:
        if not outer or span.start >= outer[-1].stop:
            outer.append(span)
    cuts = [0, *(span.start for span in outer[1:]), len(row)]
    return [_clause(row, *own) for own in zip(outer, cuts, cuts[1:], strict=False)] or [row]


def _clause(row: Bracketing, root: Span, start: int, stop: int) -> Bracketing:
    """The row's words from `start` up to `stop`, with the `root` stretched over them all."""
    ends = {root.start: start, root.stop: stop}

    def gap(number: int, at: int) -> int:
        return (ends.get(at, at) if row.spans[number][:2] == root[:2] else at) - start

    spans = {n: Span(gap(n, i), gap(n, j), label) for n, (i, j, label) in enumerate(row.spans) if start <= i < stop}
    return _moved(replace(row, words=row.words[start:stop], tags=row.tags[start:stop], whole=True), spans, gap)


def _moved(sentence: Bracketing, spans: dict[int, Span], gap: Callable[[int, int], int]) -> Bracketing:
    """With these `spans`, given under their old numbers. `gap` has the new place of an old one in such a span."""
    numbers = {old: new for new, old in enumerate(spans)}
    empties = tuple(Empty(numbers[old], gap(old, at), text) for old, at, text in sentence.empties if old in numbers)
    indices = tuple((numbers[old], index) for old, index in sentence.indices if old in numbers)
    return replace(sentence, spans=list(spans.values()), empties=empties, indices=indices)
