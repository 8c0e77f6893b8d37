"""Speed and memory of searching PCEEC2, under SYNTAXLAB_DATA: python benchmarks/search.py

The queries are the reference ones beside that folder. CorpusSearch takes about 10 s for each on two cores; the exit
status is 1 if the slowest query is not twice as fast from the files, and ten times as fast on a loaded corpus.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from common import data_folder, run_syntaxlab

from syntaxlab.query import Treebank

CORPUSSEARCH = 10.0  # seconds


def main() -> int:
    corpus = data_folder() / "pceec2"
    queries = sorted((data_folder().parent / "reference/corpussearch/queries").glob("*.q"))
    with tempfile.TemporaryDirectory() as scratch:
        out = f"{scratch}/hits.csv"
        cold = {query.stem: run_syntaxlab("search", query, corpus, "--out", out)[0] for query in queries}
        peaks = []
        for copies in (1, 10):
            with (Path(scratch) / "all.psd.gz").open("wb") as file:
                file.writelines(path.read_bytes() for _ in range(copies) for path in sorted(corpus.glob("*.gz")))
            peaks.append(run_syntaxlab("search", queries[0], file.name, "--out", out)[1])
    treebank, warm = Treebank(corpus), {}
    for query in queries:
        start = time.perf_counter()
        treebank.search(query)
        warm[query.stem] = time.perf_counter() - start
    print(f"| {len(queries)} queries | Median | Slowest | Limit |\n|---|---|---|---|")
    for name, times, factor in (("`syntaxlab search`, from the files", cold, 2), ("On a loaded corpus", warm, 10)):
        slowest = max(times, key=times.__getitem__)
        median, limit = statistics.median(times.values()), CORPUSSEARCH / factor
        print(f"| {name} | {median:.2f} s | {times[slowest]:.2f} s ({slowest}) | {limit:g} s |")
    print(f"\nPeak memory, the corpus in one file: {peaks[0]:,.0f} MB once, {peaks[1]:,.0f} MB ten times.")
    return int(max(cold.values()) > CORPUSSEARCH / 2 or max(warm.values()) > CORPUSSEARCH / 10)


if __name__ == "__main__":
    sys.exit(main())
