"""From the table of metrics to verdicts and the vote."""

import pandas as pd

from syntaxlab import trends
from syntaxlab.files import write_csv
from syntaxlab.study import Study


def find_trends(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """Run the study's trend test on each corpus, parser, metric and length bin, and save trends.csv."""
    verdicts = trends.find_trends(table, method=study.params.method, bins=study.bins, alpha=study.params.alpha)
    write_csv(verdicts, study.folder / "trends.csv")
    study._record("trends", made_from=study._facts("metrics").get("sha256"))
    return verdicts


def vote(study: Study, verdicts: pd.DataFrame) -> pd.DataFrame:
    """The parsers' vote with the study's thresholds. Projective parsers have none on `crossings`."""
    parsers = study._facts("metrics").get("parsers", [])
    projective = [parser["parser"] for parser in parsers if not parser["crossing_arcs"]]
    return trends.vote(verdicts, projective=projective, thresholds=study.params.vote_thresholds)
