"""Parsing a file that has one sentence a line into bracketed trees, without a study."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from syntaxlab.commands.lines import numbered_lines
from syntaxlab.errors import UserError, count_of
from syntaxlab.metadata import text_key
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.penn import write_psd
from syntaxlab.penn.marks import marked
from syntaxlab.penn.trees import PennTree
from syntaxlab.penn.words import plain_word
from syntaxlab.text.emode import tokenize

_LINES = 2000  # at a time, so that memory stays flat


def parse_to_psd(path: Path, out: Path, *, folder: Path, tokenized: bool, device: str) -> None:
    """A tree a line, whose ID is the file's name and the line's number. Empty lines are counted and skipped."""
    parser, counts = ConstituencyParser(folder, device=device), Counter[str]()
    name, mark = text_key(path.name).removesuffix(".txt").replace(",", "_"), [marked(parser.function_tags)]

    def trees() -> Iterator[PennTree]:
        lines = numbered_lines(path, counts)
        while batch := list(islice(lines, _LINES)):
            if not counts["sentences"] and batch[0][1].startswith(("( (", "((")):
                raise UserError(f"{path} looks like bracketed trees. Name a file with one sentence a line.")
            texts = (unicodedata.normalize("NFC", line) for _, line in batch)
            sentences = [text.split() if tokenized else tokenize(text.replace("ſ", "s")) for text in texts]
            counts.update(sentences=len(sentences), words=sum(map(len, sentences)))
            # The model reads a treebank's y=e= as ye; the tree keeps the word as it was given.
            found = parser.parse([[plain_word(word.replace("ſ", "s")) for word in words] for words in sentences])
            for (number, _), words, one in zip(batch, sentences, found, strict=True):
                yield replace(one, words=words, sent_id=f"{name},{number}").tree(mark)
        if not counts["sentences"]:
            raise UserError(f"{path} holds no text. Write one sentence a line.")

    write_psd(trees(), out)
    empty = f" Empty lines skipped: {counts['empty']:,}." if counts["empty"] else ""
    done = f"{count_of(counts['sentences'], 'sentence')}, {count_of(counts['words'], 'word')}"
    print(f"Parsed {done}, with {parser.name}.{empty}", file=sys.stderr)
