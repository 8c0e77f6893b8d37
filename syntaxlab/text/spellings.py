"""The user's table of spellings to normalise."""

import unicodedata
from pathlib import Path

from syntaxlab.errors import UserError
from syntaxlab.tables import first_of, read_cells

_NEEDS = [("old", "historical", "from", "variant", "original"), ("new", "modern", "to", "normalised", "normalized")]


def read_spellings(path: Path) -> dict[str, str]:
    """Each old word with its new form."""
    spellings: dict[str, str] = {}
    for cells in read_cells(path, needs=_NEEDS, cure="A table of spellings needs the header: old, new."):
        olds, news = (cells[first_of(names, cells)] for names in _NEEDS)
        for row, old, new in zip(cells.index, olds, news, strict=True):
            old, new = (" ".join(unicodedata.normalize("NFC", word).split()) for word in (old, new))
            if not old.isalpha() or not new:
                raise UserError(f'{path}, row {row}: "{old}" to "{new}". Give one word of letters, and its new form.')
            if spellings.setdefault(old, new) != new:
                raise UserError(f'{path}, row {row}: "{old}" already becomes "{spellings[old]}". Keep one row.')
    return spellings
