"""Building a query's expressions from its syntax tree, with definitions put in."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lark import Token

from syntaxlab.errors import suggest
from syntaxlab.query.corpussearch.model import FUNCTIONS, Argument, Call, Expression, Logic, Variable, calls
from syntaxlab.query.corpussearch.patterns import Pattern
from syntaxlab.query.corpussearch.syntax import Text

_SHORT = {"doms": "Dominates", "idoms": "iDominates", "idomsnum": "iDomsNumber", "pres": "Precedes"}
_NAMES = {name.lower(): name for name in FUNCTIONS} | _SHORT | {"ipres": "iPrecedes", "col": "column"}
_ARGUMENT = re.compile(r"(!(?=.))?(?:\[(\d{1,6})\](?=.))?(!(?=.))?(.*)", re.DOTALL)
_EXAMPLES = {"node": "Y", "number": "2", "pattern": "Z"}
_LONGEST = 100_000  # characters of a pattern, once definitions are put in


def defined(text: str, definitions: Mapping[str, str], within: tuple[str, ...] = ()) -> str:
    """The pattern with each alternative that names a definition replaced. A definition names another as $name."""
    parts = []
    for part in re.split(r"(?<!\\)\|", text):
        name = part.removeprefix("$")
        if name in definitions and (part != name or not within):
            if name in within:
                raise ValueError(f"the definition of {name} uses itself")
            part = defined(definitions[name], definitions, (*within, name))
        elif part != name and re.fullmatch(r"[a-z]\w+", name) and within:
            raise ValueError(f"the definition of {within[-1]} uses ${name}, which is not defined")
        parts.append(part)
        if sum(map(len, parts)) > _LONGEST:
            raise ValueError(f"its definitions grow to over {_LONGEST:,} characters")
    return "|".join(parts)


class Builder:
    def __init__(self, text: Text, definitions: Mapping[str, str], ignored: Pattern | None) -> None:
        self._text, self._definitions, self._ignored = text, definitions, ignored
        self.warnings: list[str] = []

    def build(self, tree: Any) -> Expression:
        expression = self._expression(tree)
        every = list(calls(expression))
        uses = Counter(one.variable for call in every for one in call.nodes)
        negated = Counter(one.variable for call in every for one in (call.x, call.y) if one and one.negated)
        for call in every:
            if call.y and call.y.variable.twin and uses[call.x.variable] > 1:
                raise self._text.error(
                    call.y.at,
                    f"{call.y.written} stands for two nodes here, so it is unclear which one the other calls mean. "
                    f"Write [1]{call.x.written} and [2]{call.y.written}.",
                )
            if call.y and call.y.variable.twin:
                self._warn(call.y.at, "this is taken for a second node. CorpusSearch may need [1] and [2] for that.")
            for one in filter(None, (call.x, call.y)):
                if one.negated and negated.pop(one.variable, 0) > 1:
                    self._warn(
                        one.at,
                        f"each !{one.written} is tested by itself here, where CorpusSearch may take them for one node. "
                        "Give them different prefix indices, and the two agree.",
                    )
        return expression

    def _expression(self, tree: Any) -> Expression:
        if tree.data == "call":
            return self._call(tree.children)
        if tree.data == "negation":
            return Logic("NOT", (self._expression(tree.children[1]),))
        parts, operators = list(map(self._expression, tree.children[::2])), tree.children[1::2]
        names = [operator.upper() for operator in operators]
        if len(set(names)) < 2:
            return Logic(names[0], tuple(parts)) if names else parts[0]
        first = names.index("OR")
        if "AND" in names[first:]:
            at = operators[names.index("AND", first)]
            raise self._text.error(at, "AND after OR can be read in two ways. Add brackets round one of them.")
        self._warn(operators[first], "AND and OR are mixed without brackets; AND is taken first.")
        return Logic("OR", (Logic("AND", tuple(parts[: first + 1])), *parts[first + 1 :]))

    def _call(self, atoms: list[Token]) -> Call:
        if len(atoms) < 2:
            raise self._text.error(atoms[0], f"a search function is missing. Write it like ({atoms[0]} exists).")
        first, name, *rest = atoms
        written = name.lower()
        if rest and rest[0] in ("<", ">"):
            written += rest.pop(0)
        if joined := re.fullmatch(r"(\D+)(\d+)", written):  # as CorpusSearch 1 wrote it: iDomsNumber2
            written, rest = joined[1], [Token.new_borrow_pos("ATOM", joined[2], name), *rest]
        if written not in _NAMES:
            cure = "A list has no spaces round its |." if "|" in (name[0], first[-1]) else suggest(written, _NAMES)
            cure = re.sub(r'"(.*)"', lambda found: f'"{_NAMES[found[1]]}"', cure)
            raise self._text.error(name, f'there is no search function "{name}". {cure}')
        function = _NAMES[written]
        kinds = FUNCTIONS[function]
        usage = f"({' '.join(['X', function, *(_EXAMPLES[kind] for kind in kinds)])})"
        if len(rest) != len(kinds):
            at = rest[len(kinds)] if len(rest) > len(kinds) else name
            problem = "too many" if len(rest) > len(kinds) else "too few"
            cure = f"Write it like {usage}, with no spaces round |."
            raise self._text.error(at, f"{function} has {problem} arguments. {cure}")
        given = dict(zip(kinds, rest, strict=True))
        least = int(function in ("iDomsNumber", "column"))
        if "number" in given and not (re.fullmatch(r"[0-9]{1,6}", given["number"]) and int(given["number"]) >= least):
            raise self._text.error(given["number"], f"a whole number from {least} is expected. Write it like {usage}.")
        x = self._argument(first)
        y, extra = (self._argument(given[kind]) if kind in given else None for kind in ("node", "pattern"))
        if x.negated and ((y and y.negated) or not (y or function in ("exists", "isRoot", "inID"))):
            raise self._text.error(first, f"{function} cannot take ! here, for no node would be left to find. Use NOT.")
        if y and y.variable == x.variable and not (x.negated or y.negated):
            y = replace(y, variable=y.variable._replace(twin=True))
        return Call(function, x, y, extra, int(given.get("number", 0)))

    def _argument(self, atom: Token) -> Argument:
        before, prefix, after, written = _ARGUMENT.fullmatch(atom).groups()  # type: ignore[union-attr]
        try:
            text = defined(written, self._definitions)
            own = text[0] == "!" and len(text) > 1  # a definition may bring its own
            if bool(before) + bool(after) + own > 1:
                raise ValueError("it is negated twice")
            pattern = Pattern(text[own:])
        except ValueError as error:
            raise self._text.error(atom, f'"{atom}" cannot be read: {error}.') from None
        if re.search(r"(?<!\\)(?<!\[\*)\]\*", text):
            self._warn(atom, "after ], a * repeats the letters in the brackets. For any ending, write [ab]|[ab].*")
        if self._ignored and all(self._ignored.regex.fullmatch(one.replace("\\", "")) for one in pattern.alternatives):
            cure = "Set `ignore_nodes: null` to find it."
            self._warn(atom, f"{written} is on the ignore list, and matches nothing. {cure}")
        if re.fullmatch(r"[a-z]+(_[a-z]+)+", written) and written not in self._definitions:
            self._warn(atom, f"{written} is searched for as a word. If it names a definition, add it, or `define:`.")
        variable = Variable(pattern.text, int(prefix) if prefix else None)
        name = f"[{prefix}]{written}" if prefix else written
        return Argument(pattern, variable, bool(before or after or own), name, atom.start_pos or 0)

    def _warn(self, at: int | Token, problem: str) -> None:
        self.warnings.append(self._text.pointing(at, problem))
