"""A model for each fold of the treebank, scored on the texts that it has not seen."""

from typing import NamedTuple

import pandas as pd

from syntaxlab.evaluation.brackets import count_brackets, shares
from syntaxlab.stages.constituency.contexts import contexts_of
from syntaxlab.stages.constituency.files import section_of
from syntaxlab.stages.constituency.held_out import as_in_treebank
from syntaxlab.stages.constituency.matching import paired_hits, pooled, query_scores
from syntaxlab.stages.constituency.parsing import load_model
from syntaxlab.stages.constituency.training import train_fold
from syntaxlab.stages.constituency.treebank import PreparedTreebank, fold_parts, rows_of
from syntaxlab.study import Study


class FoldScores(NamedTuple):
    each: pd.DataFrame  # a row for each fold and measure
    together: pd.DataFrame  # a row for each query


def score_folds(study: Study, treebank: PreparedTreebank) -> FoldScores:
    """Models that are not there yet are trained first."""
    contexts, rows, queries = contexts_of(study), [], []
    for number in range(1, section_of(study).folds + 1):
        parser = load_model(study, str(train_fold(study, treebank, number)))
        held = rows_of(treebank, "test", fold_parts(study, treebank, number))
        gold, found = as_in_treebank(study, parser, held, f"fold {number}")
        counts = count_brackets(zip(gold, found, strict=True))[0].sum()
        scores = shares(counts)
        rows += [(number, "pos", counts.words, scores["pos"]), (number, "f1", counts.gold, scores["f1"])]
        if parser.function_tags:
            queries.append(query_scores(paired_hits(gold, found, contexts), contexts))
            rows += [(number, row.query, row.gold, row.f1) for row in queries[-1].itertuples()]
    return FoldScores(pd.DataFrame(rows, columns=["fold", "measure", "gold", "percent"]), pooled(queries))
