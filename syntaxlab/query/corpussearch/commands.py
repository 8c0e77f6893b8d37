"""Reading a query file, with its definitions and the preferences beside it."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from lark import Token

from syntaxlab.errors import UserError, suggest
from syntaxlab.files import name_parts, read_text
from syntaxlab.query.corpussearch.expressions import Builder, defined
from syntaxlab.query.corpussearch.model import Column, Query
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.query.corpussearch.syntax import Text

#: The paper's queries, and their definitions.
QUERIES = Path(__file__).parent.with_name("files")

_IGNORED = "COMMENT*|CODE|ID|LB|'|\"|,|E_S|.|/|RMV*"
_LISTS = ("node", "ignore_nodes", "ignore_words", "add_to_ignore", "add_to_ignore_words")
_SWITCHES = ("nodes_only", "remove_nodes", "print_complement")
# They shape CorpusSearch's text output, and change no hit.
_LAYOUT = ("print_indices", "print_ur_text", "ur_text_only", "only_ur_text", "set_margin")
_OTHER_JOBS = ["copy_corpus", "reformat_corpus", "make_lexicon", "local_frames", "print_only", "reconstruct", "add_IDs"]
_OTHER_JOBS += ["corpus_comment_begin", "corpus_comment_end", "corpus_line_comment"]
_TRUTH = {"t": True, "true": True, "f": False, "false": False}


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
    text, definitions = Text(source, place), dict[str, str]()
    lists = {"node": "", "ignore_nodes": _IGNORED, "ignore_words": rf"{_IGNORED}|0|\**"}
    added = {"add_to_ignore": "", "add_to_ignore_words": ""}
    switches = {}
    tree = text.parse()
    files = [(own, own.parse()) for own in (Text(read_text(path), str(path)) for path in preferences)]
    settings = [setting for own, parsed in [*files, (text, tree)] for setting in _settings(own, parsed, own is text)]
    for own, token, _, value in (setting for setting in settings if setting[2] == "define"):
        definitions |= _definitions(own, token, value, folder)
    for own, token, key, value in settings:
        if key in _LISTS:
            try:
                value = "" if value == "null" else Pattern(defined(_joined(value), definitions)).text
            except ValueError as error:
                raise own.error(token, f"the value of {key} cannot be read: {error}.") from None
            if key in added:
                added[key] += f"|{value}" if value else ""
            else:
                lists[key] = value
        elif key in _SWITCHES:
            if value.lower() not in _TRUTH:
                raise own.error(token, f'{key} is "{value}". Write t or f.')
            switches[key] = _TRUTH[value.lower()]
        elif key in _OTHER_JOBS and _TRUTH.get(value.lower(), True):
            raise own.error(token, f"{key} is not supported: syntaxlab only searches and codes. Remove the line.")
        elif key not in ("define", *_LAYOUT, *_OTHER_JOBS):
            cure = suggest(key, ["define", "query", *_LISTS, *_SWITCHES])
            raise own.error(token, f'there is no command "{key}". {cure}')

    body = next((child for child in tree.children if not isinstance(child, Token)), None)
    if body is None:
        raise text.error(len(source.rstrip()), "the file has no query. End it with a line like query: (NEG exists)")
    if not lists["node"]:
        raise text.error(0, "no node is set. Before the query, add a line like node: IP*")
    nodes, words = (
        Pattern(joined) if (joined := (lists[key] + added[more]).removeprefix("|")) else None
        for key, more in (("ignore_nodes", "add_to_ignore"), ("ignore_words", "add_to_ignore_words"))
    )
    builder = Builder(text, definitions, nodes)
    expression = builder.build(body.children[0]) if body.data == "query" else None
    columns = () if expression else _columns(body, text, builder)
    return Query(
        name=name,
        text=source,
        warnings=tuple(dict.fromkeys(builder.warnings)),
        node=Pattern(lists["node"]),
        ignore_nodes=nodes,
        ignore_words=words,
        expression=expression,
        columns=columns,
        **switches,
    )


def _settings(text: Text, tree: Any, may_ask: bool) -> Iterator[tuple[Text, Token, str, str]]:
    for child in tree.children:
        if isinstance(child, Token):
            key, _, value = child.partition(":")
            yield text, child, key.strip(), value.strip()
        elif not may_ask:
            raise UserError(f"{text.name} holds a query. Only a .q or .c file may; move it there.")


def _joined(value: str) -> str:
    value = re.sub(r"\s*\|\s*", "|", value)
    if re.search(r"\s", value):
        raise ValueError("it has a space. Put | between alternatives, and each command on a line of its own")
    return value


def _definitions(text: Text, token: Token, name: str, folder: Path) -> dict[str, str]:
    """Beside the query, else in the working directory, else ours. A path from another computer counts by its name."""
    bare = PureWindowsPath(name).name
    places = [folder / Path(name).expanduser(), folder / bare, Path(name).expanduser(), QUERIES / name]
    path = next((place for place in places if place.is_file()), None)
    if path is None:
        where = Path.cwd() if folder == QUERIES else folder.absolute()
        raise text.error(token, f'there is no file "{name}" in {where}. Put the definitions there.')
    return read_definitions(path)


def read_definitions(path: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    own = Text(read_text(path), str(path))
    for _, line, key, value in _settings(own, own.parse(), False):
        try:
            value = _joined(value)
            Pattern(value.removeprefix("!"))
        except ValueError as error:
            raise own.error(line, f"the definition of {key} cannot be read: {error}.") from None
        if found.setdefault(key, value) != value:
            raise own.error(line, f"{key} is defined a second time. Keep one definition.")
    return found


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
