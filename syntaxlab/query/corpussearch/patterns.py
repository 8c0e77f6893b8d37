"""The patterns that stand for labels and words, such as NP-SBJ*|PRO$."""

import re
from dataclasses import dataclass
from functools import cached_property

from syntaxlab.penn.forest import Flags, Symbols

_PIECE = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|\{\d+(?:,\d*)?\}|.", re.DOTALL)


@dataclass(frozen=True)
class Pattern:
    """Alternatives with | between them. Making one that has a fault raises ValueError."""

    text: str

    def __post_init__(self) -> None:
        self.regex  # noqa: B018

    @cached_property
    def alternatives(self) -> list[str]:
        found = [""]
        for piece in _PIECE.findall(self.text):
            found[-1:] = [found[-1], ""] if piece == "|" else [found[-1] + piece]
        return found

    @cached_property
    def regex(self) -> re.Pattern[str]:
        try:
            return re.compile("|".join(map(_translated, self.alternatives)))
        except (re.error, OverflowError) as error:
            raise ValueError(f"it is no regular expression ({getattr(error, 'msg', error)})") from None

    def matches(self, symbols: Symbols, *, column: int = 0) -> Flags:
        """For each symbol, whether it matches; or whether its `column` does, of those that colons divide."""
        if not column:
            return symbols.matching(self.regex)

        def test(text: str) -> bool:
            cells = text.split(":")
            return column <= len(cells) and self.regex.fullmatch(cells[column - 1]) is not None

        return symbols.each((self.text, column), test, bool)


def _translated(alternative: str) -> str:
    """* and # are wild cards, and $ + ^ belong to tags. The rest is a regular expression.

    As in CorpusSearch, * repeats a [set] before it, and .* is a character and then anything.
    """
    if not alternative:
        raise ValueError("it has an empty alternative. Write | between two labels, without spaces")
    if alternative[0] == "!" and len(alternative) > 1:
        raise ValueError("! negates a whole list. Write it once, before the first alternative")
    if alternative == ".":
        return r"\."
    parts, before = [], ""
    for piece in _PIECE.findall(alternative):
        is_set = before == "." or (len(before) > 1 and before[0] == "[") or before in (r"\d", r"\w")
        if piece == "[":
            raise ValueError(r"a [ is never closed. Add the ], or write \[ for the character")
        if piece[0] == "\\" and piece[1:].isalpha() and piece not in (r"\d", r"\w"):
            raise ValueError(f"{piece} is no escape. Remove the backslash")
        if piece == "*":
            parts.append("*" if is_set and before != "." else "" if before == "*" else ".*")
        elif piece == "#":
            parts.append(r"\d+")
        elif piece == "+" or piece == "?" or (piece[0] == "{" and len(piece) > 1):
            repeats = is_set or (piece != "+" and before not in ("", "*", "#", "?"))
            parts.append(piece if repeats else re.escape(piece))
        elif piece == "." or piece in (r"\d", r"\w"):
            parts.append(piece)
        elif piece[0] == "[":
            parts.append("[" + re.sub(r"(?<!\\)[\[&~|]", r"\\\g<0>", piece[1:]))
        else:
            parts.append(re.escape(piece[-1]))
        before = piece
    return "".join(parts)
