"""From .psd files, folders and names to forests, a block at a time, so that memory stays flat."""

import io
import re
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from typing import IO

import numpy as np

from syntaxlab.errors import UserError
from syntaxlab.files import File, name_parts, open_text
from syntaxlab.logs import log
from syntaxlab.names import PCEEC2
from syntaxlab.penn.forest import Forest, Symbols, parse_block
from syntaxlab.penn.trees import PennTree
from syntaxlab.sources import on_disk, opened

Sources = str | Path | Sequence[str | Path]

_BLOCK = 1 << 21  # characters
_LARGEST_TREE = 1 << 25
_MOST_SYMBOLS = 200_000
_ENDINGS = (".psd", ".mrg", ".ptb", ".cod", ".out")
# CorpusSearch's own output, which can be searched again, has such comments between its trees.
_COMMENT = re.compile(r"^[ \t]*(?:/\*.*?(?:\*/|\Z)|/~\*.*?(?:\*~/|\Z)|//[^\n]*)", re.DOTALL | re.MULTILINE)


def listed(sources: Sources) -> list[str]:
    return list(map(str, [sources] if isinstance(sources, str | Path) else sources))


def psd_paths(sources: Sources) -> list[Path]:
    """The files and the archives on disk. `pceec2` is fetched."""
    names = listed(sources)
    if PCEEC2 in names and not Path(PCEEC2).exists():
        from syntaxlab.treebanks.fetching import fetch_pceec2

        names[names.index(PCEEC2)] = str(fetch_pceec2())
    return on_disk(names, _ENDINGS[:3])


def psd_files(sources: Sources) -> Iterator[File]:
    """Each file that is named outright; of folders and archives, the .psd files."""
    yield from opened(psd_paths(sources), _ENDINGS[:3], sources=listed(sources))


def is_bracketed(path: Path) -> bool:
    with open_text(path) as file:
        start = file.read(4000).lstrip()
    return start.startswith(("(", "/*", "/~*", "//")) or (not start and name_parts(path)[1] in _ENDINGS)


def read_psd(sources: Sources) -> Iterator[PennTree]:
    """Every tree of the files, folders or patterns, CODE trees too. Writing them again loses only the layout."""
    for forest in stream_forests(sources):
        yield from forest


def stream_forests(sources: Sources) -> Iterator[Forest]:
    """The forests of all files. Their table of symbols is begun afresh whenever it has grown large."""
    symbols = Symbols()
    for file in psd_files(sources):
        symbols = Symbols() if len(symbols.texts) > _MOST_SYMBOLS else symbols
        yield from read_forests(file, symbols, most_symbols=_MOST_SYMBOLS)


def read_forests(path: File, symbols: Symbols | None = None, *, most_symbols: float = inf) -> Iterator[Forest]:
    with open_text(path) as file:
        yield from _forests(file, str(path), symbols, most_symbols)


def forests_of(text: str, *, name: str, symbols: Symbols | None = None) -> Iterator[Forest]:
    return _forests(io.StringIO(text), name, symbols, inf)


def _forests(file: IO[str], name: str, symbols: Symbols | None, most_symbols: float) -> Iterator[Forest]:
    rest, line, comments = b"", 1, list[tuple[int, str]]()
    held: Forest | None = None
    following = _block(file)
    while following:
        text, following = following, _block(file)
        while _has_comments(text) and following and _COMMENT.sub("", text + "\0")[-1:] != "\0":
            text, following = text + following, _block(file)  # the block ended inside a comment
        if _has_comments(text):
            comments += _comments(text, name, line + rest.count(b"\n"))
            text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
        data = rest + text.encode()
        last = not following or len(data) > _LARGEST_TREE + 4 * _BLOCK
        symbols = symbols if symbols and len(symbols.texts) <= most_symbols else None
        forest, used = parse_block(data, file=name, line=line, last=last, symbols=symbols or Symbols())
        line, rest = line + data.count(b"\n", 0, used), data[used:]
        if len(forest) and forest.text(forest.tops[:1])[0].isdigit():
            raise UserError(
                f"{name}, line {forest.lines[0]}: the nodes are numbered. Make the file again without print_indices."
            )
        if len(forest):
            if held:
                yield held
            held = forest  # until it is known whether a comment follows its last tree
        while held and comments and (comments[0][0] <= held.lines[-1] or not following):
            at, comment = comments.pop(0)
            index = int(np.searchsorted(held.lines, at))
            held.comments[index] = f"{held.comments.get(index, '')}\n{comment}".lstrip()
    if held:
        yield held
    elif name:
        log.warning(f"{name} holds no tree.")


def _block(file: IO[str]) -> str:
    """Whole lines. Files that were joined end to end have byte-order marks inside."""
    return (file.read(_BLOCK) + file.readline()).replace("\ufeff", "")


def _has_comments(text: str) -> bool:
    return "/" in text and ("/*" in text or "/~*" in text or "//" in text)


def _comments(text: str, name: str, line: int) -> Iterator[tuple[int, str]]:
    seen = 0
    for found in _COMMENT.finditer(text):
        line, seen, comment = line + text.count("\n", seen, found.start()), found.start(), found[0].strip()
        if not comment.startswith("//") and not comment.endswith(("*/", "*~/")):
            raise UserError(f"{name}, line {line}: the comment that begins here is never closed. End it with */.")
        yield line, comment
