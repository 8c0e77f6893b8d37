"""Writing a blank annotation sheet, and single answers into one of any origin."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from syntaxlab.annotation.scheme import COLUMNS, GUIDE, LAYOUT
from syntaxlab.annotation.sheets import save_cells, sheet_cells, write_sheet
from syntaxlab.errors import UserError


def has_answers(path: Path) -> bool:
    """Whether anyone has written in any column, one of their own included."""
    cells = sheet_cells(path, LAYOUT)
    return bool((cells.drop(columns=["sent_id", "date", "text", "sheet_format"], errors="ignore") != "").any(axis=None))


def write_blank(sentences: pd.DataFrame, path: Path) -> None:
    """Write `sent_id`, `date` and `text` with empty columns for the answers; never over a sheet that has some."""
    if path.exists() and has_answers(path):
        raise UserError(f"{path} has answers, and is not overwritten. Move it away to get a new sheet.")
    write_sheet(sentences[["sent_id", "date", "text"]].reindex(columns=list(COLUMNS)), path, LAYOUT, guide=GUIDE)


def save_answers(path: Path, row: int, answers: Mapping[str, str], *, text: str) -> None:
    save_cells(path, LAYOUT, row, answers, text=text)
