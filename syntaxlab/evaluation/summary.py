"""Scores over several treebanks, and the published ones to set them beside."""

import pandas as pd

from syntaxlab.evaluation.attachment import FAULTS, SCORES

# Chen et al., Table 4: UAS with its standard deviation, UAS on the target treebank, and the same for LAS.
_TABLE_4 = {
    "en": {
        "CoreNLP": (78.6, 5.5, 82.9, 73.4, 6.5, 78.7),
        "Stanza": (88.2, 6.2, 88.0, 84.9, 8.0, 85.0),
        "TowerParse": (87.1, 4.5, 92.8, 82.8, 5.9, 90.3),
        "StackPointer": (85.7, 5.2, 84.2, 81.3, 6.2, 80.2),
        "CRF2o": (87.2, 4.6, 86.6, 83.5, 5.4, 82.8),
        "Biaffine": (91.6, 2.6, 90.1, 88.5, 3.3, 87.2),
    },
    "de": {
        "CoreNLP": (74.0, 2.9, 74.4, 67.3, 2.9, 69.6),
        "Stanza": (84.3, 4.1, 87.6, 78.8, 4.4, 82.0),
        "TowerParse": (86.2, 2.0, 89.7, 80.3, 1.3, 84.5),
        "StackPointer": (83.6, 1.3, 86.9, 78.2, 1.6, 80.8),
        "CRF2o": (78.5, 1.5, 81.9, 70.2, 2.4, 72.9),
        "Biaffine": (87.0, 2.5, 90.8, 81.7, 1.8, 84.5),
    },
}


def published_scores() -> pd.DataFrame:
    """Table 4 of Chen et al.: macro averages over the test sets of UD 2.12, and scores on their target treebanks."""
    rows = [(language, parser, *row) for language, parsers in _TABLE_4.items() for parser, row in parsers.items()]
    columns = [f"{name}{part}" for name in ("uas", "las_full") for part in ("", "_sd", "_target")]
    return pd.DataFrame(rows, columns=["language", "parser", *columns])


def summarise_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """`Evaluation.scores` as in the paper's Table 4: a row for each corpus and parser.

    Each score is the macro average over the treebanks, with its `_sd` (missing for one treebank), its average
    on the `_target` treebanks, and the `_difference` of the two. The faults are summed over both.
    """
    rows = []
    for (corpus, parser), own in scores.groupby(["corpus", "parser"], sort=False):
        usual, target = own[own.role == "treebank"], own[own.role == "target"]
        row = {"corpus": corpus, "parser": parser, "scheme": own.scheme.iloc[0], "treebanks": len(usual)}
        for name in SCORES:
            row |= {name: usual[name].mean(), f"{name}_sd": usual[name].std(), f"{name}_target": target[name].mean()}
            row[f"{name}_difference"] = row[f"{name}_target"] - row[name]
        rows.append(row | {name: own[name].sum() for name in FAULTS})
    return pd.DataFrame(rows).round(2)
