"""The comments between the trees of a file."""

import re
from collections.abc import Iterator, Sequence

from syntaxlab.errors import UserError

# CorpusSearch's own output, which can be searched again, has these.
_MARKS = (("/*", "*/"), ("/~*", "*~/"), ("//", ""))


class Comments:
    """A comment begins a line. `more` are other marks that open and close one; without the second, it ends its line."""

    def __init__(self, more: Sequence[tuple[str, str]] = ()) -> None:
        self.marks = (*more, *_MARKS)
        kinds = (
            rf"({re.escape(opening)}.*?(?:{re.escape(closing)}|\Z))" if closing else rf"({re.escape(opening)}[^\n]*)"
            for opening, closing in self.marks
        )
        self._regex = re.compile(rf"^[ \t]*(?:{'|'.join(kinds)})", re.DOTALL | re.MULTILINE)

    def may_be_in(self, text: str) -> bool:
        return any(opening[0] in text and opening in text for opening, _ in self.marks)

    def ends_inside(self, text: str) -> bool:
        return self.may_be_in(text) and not self._regex.sub("", text + "\0").endswith("\0")

    def blanked(self, text: str) -> str:
        return self._regex.sub(lambda found: "\n" * found[0].count("\n"), text)

    def found_in(self, text: str, name: str, line: int) -> Iterator[tuple[int, str]]:
        """Each comment with its line, in a text that begins on this `line`."""
        seen = 0
        for found in self._regex.finditer(text):
            line, seen, comment = line + text.count("\n", seen, found.start()), found.start(), found[0].strip()
            _, closing = self.marks[(found.lastindex or 1) - 1]
            if not comment.endswith(closing):
                raise UserError(
                    f"{name}, line {line}: the comment that begins here is never closed. End it with {closing}."
                )
            yield line, comment


USUAL = Comments()
