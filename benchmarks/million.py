"""100,000 and a million parsed sentences through measuring and trends: python benchmarks/million.py

The sentences are those of English-EWT under SYNTAXLAB_DATA, again and again, with made-up documents and dates. They
are read as notebook 05 holds them, and go through its measuring and notebook 06's tests, vote and means. The exit
status is 1 if the peak is over 4 GB.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from common import data_folder, run_python

from syntaxlab import stages, trends
from syntaxlab.cells import LengthBins
from syntaxlab.study import open_study
from syntaxlab.treebanks import read_treebank


def write_parses(path: Path, size: int) -> None:
    trees = [one for one in read_treebank(data_folder() / "ud/en-train.conllu.gz") if len(one) >= 5]
    rows = [
        (
            len(one),
            one.sentence.text,
            list(one.sentence.words),
            list(one.sentence.tags),
            list(one.heads),
            list(one.relations),
        )
        for one in trees
    ]
    base = pd.DataFrame(rows, columns=["length", "text", "words", "tags", "heads", "relations"])
    chance, writer = np.random.default_rng(0), None
    for start in range(0, size, 50_000):
        number = pd.Series(range(start, start + 50_000))
        year, drawn = (
            1860 + number * 160 // size,
            base.iloc[chance.integers(len(base), size=len(number))].reset_index(drop=True),
        )
        about = {
            "corpus": "c",
            "parser": "p",
            "sent_id": "s" + number.astype(str),
            "document": (number // 200).astype(str),
        }
        about |= {
            "position": number,
            "date": year.astype(str),
            "period": year // 20 * 20,
            "length_bin": LengthBins().of(drawn.length),
        }
        table = pa.Table.from_pandas(pd.DataFrame(about).join(drawn), preserve_index=False)
        writer = writer or pq.ParquetWriter(path, table.schema)
        writer.write_table(table)
    assert writer
    writer.close()


def analyse(folder: Path) -> None:
    study = open_study(
        out=folder / "run",
        settings={"cluster": "document", "more_metrics": False, "length_bins": list(LengthBins().starts)},
    )
    table = stages.measure(study, pd.read_parquet(folder / "parses.parquet")).table
    stages.vote(study, stages.find_trends(study, table))
    stages.compare_methods(study, table)
    trends.period_means(table)


def main() -> int:
    print("| Sentences | Time | Peak memory |\n|---|---|---|")
    for size in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            write_parses(Path(scratch) / "parses.parquet", size)
            taken, peak = run_python(__file__, scratch)
        print(f"| {size:,} | {taken:.0f} s | {peak:,.0f} MB |", flush=True)
    return int(peak > 4000)


if __name__ == "__main__":
    sys.exit(analyse(Path(sys.argv[1])) if sys.argv[1:] else main())
