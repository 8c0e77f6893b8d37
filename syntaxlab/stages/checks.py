"""The table of findings by checks, for any kind of finding."""

import pandas as pd

from syntaxlab.names import CHECKS
from syntaxlab.saving import from_cell
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder


class Checks:
    """`standing` has a row for each finding, and each check's table has the same rows."""

    _PREFIX = ""  # of the tables' names

    def __init__(self, study: Study, standing: pd.DataFrame) -> None:
        self._study, self.standing = study, standing
        self._answers: dict[str, pd.Series] = {}

    def summary(self) -> pd.DataFrame:
        """A row for each finding and a column for each check that was run, saved in tables/."""
        answers = pd.DataFrame({name: self._answers[name] for name in CHECKS if name in self._answers}, dtype="boolean")
        table = self.standing.join(answers).assign(survives=answers.fillna(True).all(axis="columns"))
        self._study.save_table(f"{self._PREFIX}checks", table)
        RunFolder(self._study).record(f"{self._PREFIX}checks")
        return table

    def _answer(self, check: str, table: pd.DataFrame, survives: pd.Series, *, known: pd.Series) -> pd.DataFrame:
        self._answers[check] = survives.astype("boolean").where(known)
        return self._study.save_table(f"{self._PREFIX}check_{check}", table.assign(survives=self._answers[check]))


def stored_checks(study: Study, name: str = "checks") -> pd.DataFrame | None:
    """The last `Checks.summary`, unless the metrics or the parameters have changed since."""
    path = study.folder / "tables" / f"{name}.csv"
    if not RunFolder(study).is_current(name) or not path.exists():
        return None
    kinds = dict.fromkeys(CHECKS, "boolean") | {"survives": "bool", "corpus": "str", "metric": "str"}
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=[""])
    return table.assign(metric=table.metric.map(from_cell))
