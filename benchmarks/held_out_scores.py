"""A constituency model's scores on the trees in its held-out/: python benchmarks/held_out_scores.py MODEL"""

import argparse
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

from syntaxlab.evaluation.brackets import count_brackets, shares
from syntaxlab.historical.query_scores import paired_hits, pooled, query_scores
from syntaxlab.parsers.held_out import read_held_out
from syntaxlab.penn import read_psd
from syntaxlab.penn.bracketing import Bracketing, joined
from syntaxlab.penn.training_trees import normalise
from syntaxlab.query.choices import named_query
from syntaxlab.study.historical_schema import DO_SUPPORT

BATCH = 4000  # printed sentences


def printed(path: Path) -> Iterator[list[Bracketing]]:
    """The main clauses of each printed sentence."""
    clauses = (normalise(tree, keep=None)[0] for tree in read_psd(path))
    return (list(own) for _, own in groupby(clauses, lambda one: one.sent_id.rpartition(".")[0]))


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("model", type=Path)
    gold, parsed = (list(printed(path)) for path in read_held_out(flags.parse_args().model).paths)
    contexts, tables = {name: list(map(named_query, own.queries)) for name, own in DO_SUPPORT.items()}, []
    for at in range(0, len(gold), BATCH):
        sides = (list(chain.from_iterable(side[at : at + BATCH])) for side in (gold, parsed))
        tables.append(query_scores(paired_hits(*sides, contexts), contexts))
    columns = ["query", "gold", "system", "verb_match", "verb_f1", "verb_f1_low", "verb_f1_high"]
    print(pooled(tables)[columns].round(1).to_string(index=False))
    scores = shares(count_brackets(zip(map(joined, gold), map(joined, parsed), strict=True))[0].sum())
    print(f"Bracket F1 {scores['f1']:.1f}, tags {scores['pos']:.1f}")


if __name__ == "__main__":
    main()
