"""Fingerprints of data, models and code, under which results are reused."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^ *from (syntaxlab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def digest_files(paths: Iterable[Path]) -> str:
    """The SHA-256 of the files' contents, end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def digest_value(value: object) -> str:
    """The SHA-256 of JSON data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def digest_folder(folder: Path) -> str:
    return digest_files(path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".pyc")


def digest_code(function: Callable[..., object]) -> str:
    """A fingerprint of all our code that the function may run, so that a corrected step never reuses an old result."""
    while hasattr(function, "func"):  # a partial, or a function with its model
        function = function.func
    return _digest_module(getattr(function, "__module__", ""))


@cache
def _digest_module(module: str) -> str:
    return digest_files(code_files(module))


def code_files(module: str) -> list[Path]:
    """The files of the module's subpackage, and of each subpackage that it imports from, directly or not."""
    reached, waiting = set[Path](), [module]
    while waiting:
        top, *parts = waiting.pop().split(".")
        if top != "syntaxlab" or parts[:1] == ["commands"]:  # `study` offers run_study, which no step calls
            continue
        stem = _PACKAGE.joinpath(*parts)
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if path not in reached and path.is_file():
            reached.add(path)
            for source, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
                waiting += [source, *(f"{source}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))]
    subpackages = {path.parent for path in reached} - {_PACKAGE}
    return sorted(reached | {path for folder in subpackages for path in folder.glob("[!.]*") if path.is_file()})
