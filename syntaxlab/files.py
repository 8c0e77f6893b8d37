"""Opening users' files, and writing ours whole or not at all."""

import codecs
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path, PurePath
from typing import IO, cast

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from syntaxlab.errors import UserError

# Bytes that are not UTF-8 are Windows-1252, which is what Excel and Notepad write in Western Europe.
codecs.register_error(
    "windows-1252",
    lambda error: (error.object[error.start : error.end].decode("cp1252"), error.end),  # type: ignore[attr-defined]
)

GZIP = b"\x1f\x8b"

#: A file on disk or inside a zip archive.
File = Path | zipfile.Path

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_QUOTE = pa.scalar('"', pa.large_string())
_MANY_ROWS = 500


@contextmanager
def reading(path: File) -> Iterator[None]:
    """Turn a failure to read this file into a message that names it."""
    try:
        yield
    except FileNotFoundError:
        raise UserError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name a file in it.") from None
    except PermissionError:
        raise UserError(f"{path}: you have no permission to read it.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile) as error:
        raise UserError(f"{path} is damaged or cut short ({error}). Copy or download it again.") from None
    except UnicodeError:
        raise UserError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.") from None


@contextmanager
def open_bytes(path: File) -> Iterator[io.BufferedReader]:
    """Open a plain or gzipped file."""
    with reading(path), cast(io.BufferedReader, path.open("rb")) as raw:
        yield cast(io.BufferedReader, gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == GZIP else raw


@contextmanager
def open_text(path: File) -> Iterator[IO[str]]:
    """Open a plain or gzipped text file in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    with open_bytes(path) as raw:
        start = raw.peek(512)[:512]
        if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            yield io.TextIOWrapper(raw, encoding="utf-16")
        elif b"\0" in start:
            raise UnicodeError
        else:
            yield io.TextIOWrapper(raw, encoding="utf-8-sig", errors="windows-1252")


def name_parts(path: File) -> tuple[str, str]:
    """The stem and the lower-case ending, .gz aside: ("a", ".csv") for a.CSV.gz."""
    name = PurePath(path.name[:-3] if path.name.lower().endswith(".gz") else path.name)
    return name.stem, name.suffix.lower()


def numbered_paths(path: Path) -> Iterator[Path]:
    """hits.csv, hits-2.csv, hits-3.csv and so on."""
    return chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))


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


@contextmanager
def atomic_text(path: Path, *, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """`atomic` as an open text file, gzipped if its name says so. Line ends are written as they are given."""
    opener = gzip.open if path.suffix == ".gz" else open
    with atomic(path) as scratch, opener(scratch, "wt", encoding=encoding, newline="") as file:
        yield file


def write_csv(table: pd.DataFrame, path: Path, *, encoding: str = "utf-8") -> None:
    write_csv_parts([table], path, encoding=encoding)


def write_csv_parts(parts: Iterable[pd.DataFrame], path: Path, *, encoding: str = "utf-8") -> None:
    """Write tables with the same columns as one. Text that a spreadsheet would run gets a leading apostrophe."""
    with atomic_text(path, encoding=encoding) as file:
        write_csv_to(parts, file)


def write_csv_to(parts: Iterable[pd.DataFrame], file: IO[str]) -> None:
    for number, part in enumerate(parts):
        safe = part.copy()
        for name in safe.columns[[dtype.kind == "O" for dtype in safe.dtypes]]:
            cells = safe[name].astype("string").array.copy()
            risky = pd.Series(cells).str.match("[^0-9A-Za-z]", na=False).to_numpy(bool)
            if risky.any():
                cells[risky] = pd.Series(cells[risky]).str.replace(_FORMULA, r"'\1", regex=True).array
            safe[name] = cells
        safe.columns = [as_cell(str(name)) for name in safe.columns]
        plain = safe.shape[1] > 1 and len(safe) > _MANY_ROWS and all(dtype.kind in "Oi" for dtype in safe.dtypes)
        (safe.head(0) if plain else safe).to_csv(file, index=False, header=not number, lineterminator="\n")
        file.writelines(_csv_lines(safe) if plain else ())


def _csv_lines(table: pd.DataFrame) -> Iterator[str]:
    """What `to_csv` writes for text and whole numbers, several times as fast."""
    columns = []
    for _, column in table.items():
        cells = pc.fill_null(pc.cast(pa.array(column), pa.large_string()), "")
        if pc.any(special := pc.match_substring_regex(cells, '[",\r\n]')).as_py():
            cells = pc.if_else(special, _joined([_QUOTE, pc.replace_substring(cells, '"', '""'), _QUOTE], ""), cells)
        columns.append(cells)
    return (f"{line}\n" for line in _joined(columns, ",").to_pylist())


def _joined(columns: list[pa.Array], between: str) -> pa.Array:
    return pc.binary_join_element_wise(*columns, pa.scalar(between, pa.large_string()))


def as_cell(text: str) -> str:
    """Text as a CSV cell that no spreadsheet takes for a formula."""
    return re.sub(_FORMULA, r"'\1", text)


def from_cell(cell: str) -> str:
    """The inverse of `as_cell`."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        table.to_parquet(scratch, index=False)
