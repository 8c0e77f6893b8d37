"""Opening users' files, and writing ours whole or not at all."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import pandas as pd

from syntaxlab.errors import UserError

# Bytes that are not UTF-8 are Windows-1252, which is what Excel and Notepad write in Western Europe.
codecs.register_error(
    "windows-1252",
    lambda error: (error.object[error.start : error.end].decode("cp1252"), error.end),  # type: ignore[attr-defined]
)

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or gzipped file; a failure to read it becomes a message that names it."""
    try:
        with path.open("rb") as raw:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
    except FileNotFoundError:
        raise UserError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name a file in it.") from None
    except PermissionError:
        raise UserError(f"{path}: you have no permission to read it.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"{path} is damaged or cut short ({error}). Copy or download it again.") from None
    except UnicodeError:
        raise UserError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.") from None


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Open a plain or gzipped text file in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    with open_bytes(path) as raw:
        start = cast(io.BufferedReader, raw).peek(512)[:512]
        if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            yield io.TextIOWrapper(raw, encoding="utf-16")
        elif b"\0" in start:
            raise UnicodeError
        else:
            yield io.TextIOWrapper(raw, encoding="utf-8-sig", errors="windows-1252")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only once the block has ended well."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or /dev/stdout
        yield path
        return
    target = path.resolve()  # a link stays a link
    scratch = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise UserError(
            f"{path} cannot be written: {error.strerror or error}. Check the path, the permissions "
            "and the free space, and run again."
        ) from None
    finally:
        if scratch.is_file():
            scratch.unlink()


def write_csv(table: pd.DataFrame, path: Path, *, encoding: str = "utf-8") -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for name in safe.columns[[dtype.kind == "O" for dtype in safe.dtypes]]:
        safe[name] = safe[name].astype("string").str.replace(_FORMULA, r"'\1", regex=True)
    safe.columns = safe.columns.astype("string").str.replace(_FORMULA, r"'\1", regex=True)
    with atomic(path) as scratch:
        compression = "gzip" if path.suffix == ".gz" else None
        safe.to_csv(scratch, index=False, encoding=encoding, lineterminator="\n", compression=compression)


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        table.to_parquet(scratch, index=False)
