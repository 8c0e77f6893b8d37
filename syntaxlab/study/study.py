"""A study as the notebooks see it: its parameters, and the tables and figures in its run folder."""

from pathlib import Path
from typing import Protocol, TypeVar

import pandas as pd

from syntaxlab.cells import LengthBins
from syntaxlab.files import atomic_text
from syntaxlab.latex import as_latex
from syntaxlab.saving import write_csv
from syntaxlab.scans import Scan
from syntaxlab.study.run_folder import RunFolder
from syntaxlab.study.schema import Parameters


class Figure(Protocol):
    def save(self, stem: str | Path) -> None: ...


Chart = TypeVar("Chart", bound=Figure)


class Study:
    """Parameters (`params`, with the keys of the parameter file as attributes) and a run `folder`.

    Get one from `open_study` or `run_study`.
    """

    _is_archive = False  # opened by `open_run`, to look at what was found

    def __init__(self, params: Parameters, folder: Path) -> None:
        self.params, self.folder = params, folder
        RunFolder(self).open()

    def __repr__(self) -> str:
        names = self.params.corpora or self.params.train or ["historical texts"]
        return f"Study of {', '.join(names)}, with its results in {self.folder}"

    @property
    def bins(self) -> LengthBins:
        return LengthBins(tuple(self.params.length_bins), self.params.bin_width)

    def read(self, name: str) -> pd.DataFrame:
        """The table "sentences", "sample", "metrics", "tokens" or "denominators", unless it is out of date."""
        return RunFolder(self).read(name)

    def scan(self, name: str) -> Scan:
        """The same table, left on disk, for one that may not fit in memory. docs/python.md says what takes a scan."""
        return RunFolder(self).scan(name)

    def save_table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Write tables/NAME.csv, with the byte-order mark that lets Excel read it, and NAME.tex. Returns the table."""
        write_csv(table, self.folder / "tables" / f"{name}.csv", encoding="utf-8-sig")
        with atomic_text(self.folder / "tables" / f"{name}.tex") as file:
            file.write(as_latex(table))
        return table

    def save_figure(self, name: str, chart: Chart) -> Chart:
        """Write figures/NAME.png, the numbers as NAME.csv, and with `pdf_figures` NAME.pdf. Returns the chart.

        With `journal_figures`, figures/journal/ gets it too, with its caption apart.
        """
        RunFolder(self).note_figure(name)
        save = chart.save if self.params.pdf_figures else getattr(chart, "_save_without_pdf", chart.save)
        save(self.folder / "figures" / name)
        if self.params.journal_figures and hasattr(chart, "save_for_journal"):
            chart.save_for_journal(self.folder / "figures" / "journal" / name)
        return chart
