"""Reading a query file, with its definitions and the preferences beside it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from lark import Token

from syntaxlab.errors import UserError
from syntaxlab.files import name_parts, read_text
from syntaxlab.query.corpussearch.doubts import doubts
from syntaxlab.query.corpussearch.expressions import Builder
from syntaxlab.query.corpussearch.model import Column, Query
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.query.corpussearch.revisions import read_revisions, with_flags_in_each_branch
from syntaxlab.query.corpussearch.settings import Settings
from syntaxlab.query.corpussearch.syntax import Text


def read_query(path: str | Path) -> Query:
    """Read a .q or .c file. `define:` paths are relative to it, and a .prf file beside it sets defaults."""
    path = Path(path)
    preferences = sorted(found for found in path.parent.glob("*.prf") if not found.name.startswith("."))
    if len(preferences) > 1:
        names = " and ".join(found.name for found in preferences)
        raise UserError(f"{path.parent} has the preference files {names}. Keep one beside the queries.")
    return _query(read_text(path), str(path), name_parts(path)[0], path.parent, preferences)


def parse_query(text: str, *, folder: str | Path = ".", name: str = "query") -> Query:
    """Read what a query file would say. `define:` paths are relative to `folder`."""
    return _query(text, f"The {name}" if name == "query" else name, name, Path(folder), [])


def _query(source: str, place: str, name: str, folder: Path, preferences: list[Path]) -> Query:
    text = Text(source, place)
    parts = text.parse().children
    lines = [line for path in preferences for line in _preferences(path)]
    settings = Settings([*lines, *((text, part) for part in parts if isinstance(part, Token))], folder)
    body = next((part for part in parts if not isinstance(part, Token)), None)
    node, listing = settings.pattern("node"), settings.listing
    if body is None and not listing:
        raise text.error(len(source.rstrip()), "the file has no query. End it with a line like query: (NEG exists)")
    if node is None and not listing:
        raise text.error(0, "no node is set. Before the query, add a line like node: IP*")

    builder, expression = Builder(text, settings.definitions), None
    if body and body.data == "query":
        expression = with_flags_in_each_branch(builder.build(body.children[0]))
    query = Query(
        name=name,
        text=source,
        warnings=(),
        node=node or Pattern("$ROOT"),
        ignore_nodes=settings.pattern("ignore_nodes"),
        ignore_words=settings.pattern("ignore_words"),
        expression=expression,
        columns=_columns(body, text, builder) if body and body.data == "coding" else (),
        revisions=read_revisions(text, expression),
        listing=listing,
        corpus_comments=tuple(settings.comments),
        _files=(*settings.definitions.paths, *preferences),
        **settings.switches,
    )
    first_places: dict[str, int] = {}
    for at, problem in doubts(query):
        first_places.setdefault(problem, at)
    warnings = [*settings.warnings, *settings.definitions.warnings]
    warnings += [text.pointing(at, problem) for problem, at in first_places.items()]
    if listing and body:
        warnings.append(f"{place} has {listing.job}, so its query is not run. Put the two in separate files.")
    return replace(query, warnings=tuple(dict.fromkeys(warnings)))


def _preferences(path: Path) -> list[tuple[Text, Token]]:
    text = Text(read_text(path), str(path))
    parts = text.parse().children
    if text.revisions() or not all(isinstance(part, Token) for part in parts):
        raise UserError(f"{text.name} holds a query. Only a .q or .c file may; move it there.")
    return [(text, part) for part in parts if isinstance(part, Token)]


def _columns(body: Any, text: Text, builder: Builder) -> tuple[tuple[int, Column], ...]:
    columns: dict[int, Column] = {}
    for head, *rules in (column.children for column in body.children):
        number = int(head.rstrip(": \t\n"))
        if number in columns or not 0 < number < 1000:
            which = "a second" if number in columns else "a"
            raise text.error(head, f"there cannot be {which} column {number}. Count from 1.")
        columns[number] = tuple(
            (re.sub(r"\\(.)", r"\1", code[:-1].strip()), None if isinstance(rule, Token) else builder.build(rule))
            for code, rule in (rule.children for rule in rules)
        )
    return tuple(sorted(columns.items()))
