"""Writing a blank sheet, and single answers into a sheet of any origin."""

import csv
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from syntaxlab.annotation.reading import sheet_cells
from syntaxlab.annotation.scheme import ANSWERS, COLUMNS, FORMAT, GUIDE, ISSUES, NEEDS, ORIGINS
from syntaxlab.errors import UserError
from syntaxlab.files import atomic, atomic_text
from syntaxlab.saving import as_cell, write_csv
from syntaxlab.tables import best_sheet, cells_of, column_key, csv_dialect, delimited_rows, first_of, lacking_columns

_WIDTHS = {"sent_id": 14, "text": 70, "issues": 22, "origin_of_issues": 22, "correction": 70, "comments": 30}
_CHOICES = dict.fromkeys(("is_sent", "has_issues"), ("TRUE", "FALSE")) | {"issues": ISSUES, "origin_of_issues": ORIGINS}


def has_answers(path: Path) -> bool:
    """Whether anyone has written in any column, one of their own included."""
    cells = sheet_cells(path)
    return bool((cells.drop(columns=["sent_id", "date", "text", "sheet_format"], errors="ignore") != "").any(axis=None))


def write_blank(sentences: pd.DataFrame, path: Path) -> None:
    """Write `sent_id`, `date` and `text` with empty columns for the answers; never over a sheet that has some."""
    if path.exists() and has_answers(path):
        raise UserError(f"{path} has answers, and is not overwritten. Move it away to get a new sheet.")
    table = sentences[["sent_id", "date", "text"]].reindex(columns=list(COLUMNS)).assign(sheet_format=FORMAT)
    if path.suffix == ".csv":
        write_csv(table, path, encoding="utf-8-sig")
        return
    with atomic(path) as scratch:
        _workbook(table).save(scratch)


def _workbook(table: pd.DataFrame) -> Any:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Sentences", "A2"
    for column, name in enumerate(COLUMNS, 1):
        header = sheet.cell(1, column, name)
        header.font = Font(bold=True)
        sheet.column_dimensions[header.column_letter].width = _WIDTHS.get(name, 12)
        for row, value in enumerate(table[name], 2):
            cell = sheet.cell(row, column)
            _put(cell, "" if pd.isna(value) else ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
            cell.alignment = Alignment(wrap_text=name in ("text", "correction", "comments"), vertical="top")
            cell.number_format = "@"  # so that the spreadsheet turns nothing into a date or a formula
        if name in _CHOICES:
            # The lists of labels only offer, so that several can be typed with semicolons.
            choices = DataValidation(type="list", formula1=f'"{",".join(_CHOICES[name])}"', allow_blank=True)
            choices.prompt, choices.showInputMessage = GUIDE[name], True
            choices.add(f"{header.column_letter}2:{header.column_letter}{len(table) + 1}")
            sheet.add_data_validation(choices)
    guide = book.create_sheet("Guide")
    for line in GUIDE.items():
        guide.append(line)
    guide.column_dimensions["A"].width, guide.column_dimensions["B"].width = 18, 90
    return book


def _put(cell: Any, text: str) -> None:
    cell.value = text or None
    if text:
        cell.data_type = "s"  # openpyxl would take "=..." for a formula


def save_answers(path: Path, row: int, answers: Mapping[str, str], *, text: str) -> None:
    """Change cells in the row that holds `text`. The file is read afresh, and all else in it stays."""
    if sheet_cells(path).text.get(row) != text:
        raise UserError(f"{path}, row {row} holds another sentence now. Run the form's cell again.")
    if zipfile.is_zipfile(path):
        import openpyxl

        book = openpyxl.load_workbook(path)
        sheet = best_sheet(book.worksheets, NEEDS)
        for (number, column), value in _changes(cells_of(sheet), row, answers).items():
            _put(sheet.cell(number, column), value)
        with atomic(path) as scratch:
            book.save(scratch)
        return
    delimiter, quoted = csv_dialect(path, NEEDS)
    rows = [cells for _, cells in delimited_rows(path, delimiter, quoted=quoted)]
    for (number, column), value in _changes(rows, row, answers).items():
        rows[number - 1] += [""] * (column - len(rows[number - 1]))
        rows[number - 1][column - 1] = as_cell(value)
    with atomic_text(path, encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def _changes(rows: Iterable[list[str]], row: int, answers: Mapping[str, str]) -> dict[tuple[int, int], str]:
    """The new value of each cell, by row and column from 1. A column that the sheet lacks is added."""
    top, header = next((i, cells) for i, cells in enumerate(rows, 1) if not lacking_columns(cells, NEEDS))
    keys, changes = list(map(column_key, header)), {}
    for name, value in answers.items():
        found = first_of(ANSWERS.get(name, (name,)), keys)
        if not found:
            keys.append(found := name)
            changes[top, len(keys)] = name
        changes[row, keys.index(found) + 1] = value
    return changes
