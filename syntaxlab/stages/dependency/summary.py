"""The tables behind the report on metrics."""

import pandas as pd

from syntaxlab.names import NO_TREND
from syntaxlab.stages.checks import stored_checks
from syntaxlab.stages.dependency.analysing import CELL, compare_methods
from syntaxlab.stages.dependency.results import Results
from syntaxlab.study import Study
from syntaxlab.study.run_folder import RunFolder


class Summary(Results):
    """Making it saves tables/verdicts.csv and tables/methods_compared.csv.

    `standing` has the trends that stand, with their effects, and if they were `checked`, with the checks' answers.
    `cells` has all that is known of each cell. `figures_fit` says whether notebook 06 drew today's verdicts.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        votes, checks = self.votes, stored_checks(study)
        verdicts = study.save_table("verdicts", votes[[*CELL, "trend", "votes", "voters"]].merge(self.effects, on=CELL))
        self.methods = study.save_table("methods_compared", compare_methods(study, self.table))
        self.checked, self.figures_fit = checks is not None, RunFolder(study).is_current("trends")
        self.standing = verdicts[verdicts.trend != NO_TREND] if checks is None else checks
        cells = votes.merge(self.effects, on=CELL).merge(self.methods, on=CELL)
        self.cells = cells.merge(self.standing.filter([*CELL, "survives"]), on=CELL, how="left")
        #: How many length bins could be tested, by corpus and metric.
        self.tested = (votes.tested > 0).groupby([votes.corpus, votes.metric]).sum()

    def fates(self, corpus: str) -> pd.Series:
        """The sentences that each filter removed, and those that are `undrawn`, `invalid`, `measured`, and `all`."""
        rows = RunFolder(self.study).read("sentences", ["corpus", "removed_by", "sampled"])
        rows, measured = rows[rows.corpus == corpus], self.table.sent_id[self.table.corpus == corpus].nunique()
        rest = {"undrawn": ((rows.removed_by == "") & ~rows.sampled).sum(), "invalid": rows.sampled.sum() - measured}
        removed = rows.removed_by.value_counts().drop("", errors="ignore")
        return pd.concat([removed, pd.Series(rest | {"measured": measured, "all": len(rows)})])
