"""A part of the treebank that no model has learnt from, and a parser's trees of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import pandas as pd

from syntaxlab.names import SENTENCE_ENDS
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.penn.bracketing import Bracketing
from syntaxlab.penn.segments import clauses, with_possessives
from syntaxlab.stages.constituency.files import section_of
from syntaxlab.stages.constituency.parsing import parse_sentences
from syntaxlab.stages.constituency.treebank import documents_of, sentences_of
from syntaxlab.study import Study

#: The gold trees and the parser's, both with all that the parser has learnt.
Sides = tuple[list[Bracketing], list[Bracketing]]

TREEBANK, AS_IN_EEBO = "treebank", "as in EEBO"


def as_in_treebank(study: Study, parser: ConstituencyParser, rows: pd.DataFrame, what: str) -> Sides:
    """The parser gets the treebank's own sentences."""
    gold = sentences_of(rows, parser.contents)
    found = parse_sentences(study, parser, [one.words for one in gold], whole=True, what=what)
    return gold, [replace(one, sent_id=own.sent_id) for one, own in zip(found, gold, strict=True)]


def as_in_eebo(study: Study, parser: ConstituencyParser, rows: pd.DataFrame, what: str) -> Sides:
    """Each letter is a paragraph, divided after . ! and ? and parsed as a book is."""
    gold, sentences = list(map(with_possessives, sentences_of(rows, parser.contents))), list[Sequence[str]]()
    for _, own in groupby(zip(documents_of(rows), gold, strict=True), key=lambda pair: pair[0]):
        words = [word for _, sentence in own for word in sentence.words]
        cuts = sorted({0, len(words), *(at + 1 for at, word in enumerate(words) if word in SENTENCE_ENDS)})
        longest = section_of(study).max_tokens  # a book would lose a longer sentence; here it is cut
        for start, stop in pairwise(cuts):
            sentences += [words[at : min(at + longest, stop)] for at in range(start, stop, longest)]
    found = parse_sentences(study, parser, sentences, whole=False, what=f"{what} in EEBO's sentences")
    return gold, [clause for row in found for clause in clauses(row)]
