"""The public surface as plain data. `python -m tests.released RUN_FOLDER...` prints it, for a release to freeze."""

import argparse
import dataclasses
import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from syntaxlab import cli
from syntaxlab.models.settings import Settings
from syntaxlab.study.schema import Parameters

RELEASES = sorted((Path(__file__).parent / "fixtures" / "released").glob("*.json"))
PACKAGES = "annotation corpora evaluation historical metrics parsers penn query report stages study text treebanks"
PACKAGES = ["syntaxlab", *(f"syntaxlab.{name}" for name in [*PACKAGES.split(), "trends", "views"])]
PLACES = (".", "tables", "figures", "hits", "constructions")
QUERY = ("name", "text", "warnings")  # all else of a Query is internal


def signature(function):
    """Each argument's name, kind and default, with None where it has no default."""

    def default(value):
        return None if value is inspect.Parameter.empty else value.name if isinstance(value, Path) else repr(value)

    arguments = inspect.signature(function).parameters.values()
    return [[one.name, one.kind.name, default(one.default)] for one in arguments if not one.name.startswith("_")]


def members(kind):
    """A class's fields, properties and methods, and what its `__init__` sets on `self`."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("syntaxlab")]
    names = {name for base in ours for name in vars(base)} | set(getattr(kind, "_fields", ()))
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    for base in ours:
        for targets in re.findall(r"^ +((?:\w+ = )?self\.[\w., ]+)(?::[^=]+)? = ", inspect.getsource(base), re.M):
            names |= set(re.findall(r"self\.(\w+)", targets))
    for name in sorted(name for name in names if not name.startswith("_") or name in ("__len__", "__iter__")):
        member = getattr(kind, name, None)
        yield name, signature(member) if inspect.isfunction(member) else None


def python():
    found = {}
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            made_by_us = name in ("Query", "Parser", "Matches") or (
                inspect.isclass(value) and issubclass(value, Exception)
            )
            has_call = (inspect.isfunction(value) or inspect.isclass(value)) and not made_by_us
            found[path] = signature(value) if has_call else None
            if inspect.isclass(value):
                found |= {f"{path}.{key}": own for key, own in members(value) if name != "Query" or key in QUERY}
    return found


def commands():
    """For each command and flag: whether it is required, how many values it takes, its default and its choices."""
    (group,) = (one for one in cli._parser()._actions if isinstance(one, argparse._SubParsersAction))
    return {
        f"{name} {flag}": [action.required, action.nargs, repr(action.default), list(action.choices or ())]
        for name, command in group.choices.items()
        for number, action in enumerate(command._get_positional_actions() + command._get_optional_actions(), 1)
        for flag in action.option_strings or [f"argument {number}"]
    }


def parameters():
    """The default of each key of a study file, by section."""
    schema = Parameters.model_json_schema()
    sections = [schema, *schema["$defs"].values(), Settings.model_json_schema()]
    return {
        f"{section['title']}.{key}": "required" if key in section.get("required", ()) else field.get("default")
        for section in sections
        for key, field in section["properties"].items()
    }


def columns(folder):
    """The columns of each table in a run folder, those beside the figures included."""
    paths = [path for place in PLACES for path in sorted(folder.glob(f"{place}/*.*"))]
    readers = {".csv": lambda path: list(pd.read_csv(path, nrows=0)), ".parquet": lambda p: pq.read_schema(p).names}
    return {path.relative_to(folder).as_posix(): readers[path.suffix](path) for path in paths if path.suffix in readers}


def lost_columns(study, folder):
    """The tables and columns that a release wrote for this study of the tests, and that the folder lacks."""
    now = columns(folder)
    return [
        f"{table}: {name}"
        for release in RELEASES
        for table, names in json.loads(release.read_text("utf-8"))["columns"].get(study, {}).items()
        for name in names
        if name not in now.get(table, ())
    ]


def as_lines(value, *, depth):
    """JSON with a line for each key, down to this depth."""
    if not depth or not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    lines = (f"{json.dumps(key)}: {as_lines(own, depth=depth - 1)}" for key, own in value.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    tables = {re.sub(r"\d+$", "", Path(run).parent.name): columns(Path(run)) for run in sys.argv[1:]}
    surface = {"python": python(), "commands": commands(), "parameters": parameters(), "columns": tables}
    print(as_lines(surface, depth=3))
