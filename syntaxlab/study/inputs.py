"""Fingerprints of the files that a corpus was read from, to notice when they have been edited."""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from syntaxlab.errors import UserError
from syntaxlab.files import name_parts, reading
from syntaxlab.hashing import digest_files, digest_value
from syntaxlab.sources import expand, files_in
from syntaxlab.study.schema import Corpus, Parameters

Stamps = tuple[tuple[Path, int, int], ...]  # each file, its size, and when it was last written

# What may lie among a corpus's files, and is never read as one of them
_OTHER_FILES = (".yml", ".yaml", ".ipynb", ".md", ".py", ".r", ".q", ".req", ".log", ".html", ".pdf", ".png", ".docx")


def fingerprints(params: Parameters, output: Path) -> dict[str, list[str]]:
    """For each corpus that has files: a digest of their sizes and times, and one of their names and contents."""
    stamps = {name: stamps_of(corpus, output) for name, corpus in params.corpora.items()}
    return {name: [_quick(own), _thorough(own)] for name, own in stamps.items() if own}


def changed(params: Parameters, output: Path, then: Mapping[str, list[str]]) -> Iterator[str]:
    """The corpora whose files differ from these `fingerprints`. One that is no longer there has not changed."""
    for name in then.keys() & params.corpora.keys():
        stamps = stamps_of(params.corpora[name], output)
        if stamps and _quick(stamps) != then[name][0] and _thorough(stamps) != then[name][1]:
            yield name


def stamps_of(corpus: Corpus, output: Path | None) -> Stamps:
    named = (*corpus.source, corpus.metadata, corpus.spellings, corpus.normalised)
    try:
        files = list(
            files_in(expand([name for name in named if name not in ("", "auto", "sotu", "dataframe")]), output)
        )
        found = {path: path.stat() for path in files if name_parts(path)[1] not in _OTHER_FILES}
    except (UserError, OSError):
        return ()
    return tuple((path, status.st_size, status.st_mtime_ns) for path, status in found.items())


def _quick(stamps: Stamps) -> str:
    return digest_value([(os.fspath(path), *numbers) for path, *numbers in stamps])


@lru_cache(maxsize=8)
def _thorough(stamps: Stamps) -> str:
    """The names count too, since dates come from them."""
    digests = []
    for path, _, _ in stamps:
        with reading(path):
            digests.append((path.parts[-2:], digest_files([path])))
    return digest_value(digests)
