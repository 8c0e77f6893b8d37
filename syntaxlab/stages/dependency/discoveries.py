"""What notebook 10 has found in a run, read back."""

from pathlib import Path

import pandas as pd

from syntaxlab.errors import UserError, count_of, suggest
from syntaxlab.files import atomic_text, read_text
from syntaxlab.query.patterns.counting import construction_text
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder

COLUMNS = {"rank": int, "leads": bool} | dict.fromkeys(["what", "among", "family"], str)
COLUMNS |= dict.fromkeys(["early", "late", "size", "slope", "slope_low", "slope_high", "p_line", "p", "q"], float)
COLUMNS |= {"p_eras": float, "lasting": bool}
COLUMNS |= dict.fromkeys(["tokens", "new", "pattern"], int)
COLUMNS |= dict.fromkeys(["confounded_by", "course", "early_example", "late_example", "request", "envelope"], str)
EXPLANATION = {"metric": str, "cause": str} | dict.fromkeys(["share", "slope", "effect", "change"], float)
EXPLANATION |= {"with_it": str, "without_it": str}


class Discoveries:
    """`table` has each pattern that changes. Those of one `rank` are one change, which the pattern that `leads` names.

    `explanations` has, for each metric with a trend, each `cause` with its `share` of the slope. `sizes` says for each
    corpus how many `patterns` were `tested`, in how many `words` of which `parser`'s trees.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.table, self.explanations = study, study.read("discoveries"), study.read("explanations")
        self.sizes = RunFolder(study).facts("discoveries")["sizes"]

    def __repr__(self) -> str:
        return f"{count_of(self.table.leads.sum(), 'change')}, in {count_of(len(self.table), 'pattern')}"

    def changes(self) -> pd.DataFrame:
        """The leading patterns, each with the others of its change as `also`."""
        others = self.table[~self.table.leads].groupby(["corpus", "rank"]).what.agg(lambda own: "; ".join(own.unique()))
        table = self.table[self.table.leads].join(others.astype(str).rename("also"), on=["corpus", "rank"])
        return table.fillna({"also": ""}).reset_index(drop=True)

    def save(self) -> list[str]:
        """Write both tables into tables/, and return their names."""
        tables = {"discoveries": self.table.drop(columns="pattern"), "explanations": self.explanations}
        for name, table in tables.items():
            self.study.save_table(name, table)
        return list(tables)

    def save_construction(self, rank: int, path: str | Path, *, corpus: str | None = None) -> Path:
        """Write a change as a construction's file, which a study can list under `constructions`."""
        path, corpus = Path(path).expanduser().with_suffix(".yml"), corpus or next(iter(self.sizes))
        if corpus not in self.sizes:
            raise UserError(f'The study has no corpus "{corpus}". {suggest(corpus, self.sizes)}')
        own = self.table[(self.table.corpus == corpus) & self.table.leads]
        if rank not in set(own["rank"]):
            raise UserError(f"{corpus} has {count_of(len(own), 'change')}, and none of the rank {rank}.")
        text = construction_text(own[own["rank"] == rank].iloc[0], language=self.study.params.corpora[corpus].language)
        if path.exists() and read_text(path) != text:
            raise UserError(f"{path} is there already, and is not overwritten. Choose another name.")
        with atomic_text(path) as file:
            file.write(text)
        return path
