"""False alarms, power and speed of the trend tests: python benchmarks/calibration.py

It reads reference/trends/sotu-metrics.csv.gz beside SYNTAXLAB_DATA. The exit status is 1 if a limit is passed.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from syntaxlab.metrics import METRICS
from syntaxlab.names import PAPER_BINS
from syntaxlab.trends import LengthBins, find_trends
from syntaxlab.trends.chance import shuffle_dates

SHUFFLES, PLANTINGS, PLANTED = 1000, 50, 0.3


def power(table: pd.DataFrame) -> float:
    """The share of cells whose verdict is a rise, with the dates shuffled and a rise planted in each."""
    chance, dates, found = np.random.default_rng(0), table.groupby("document").date.first(), []
    metrics = [name for name in table if name in METRICS]
    spread = table.groupby(LengthBins().of(table.length))[metrics].transform("std")
    for _ in range(PLANTINGS):
        moved = table.assign(date=table.document.map(dict(zip(dates.index, chance.permutation(dates), strict=True))))
        years = moved.date.str[:4].astype(int)
        moved[metrics] += PLANTED * spread.mul((years - years.min()) / np.ptp(years), axis="index")
        found.append((find_trends(moved).trend == "increasing").mean())
    return float(np.mean(found))


def paper_sized_seconds() -> float:
    """5 parsers, 15 metrics and 9 bins of 3,600 sentences, from 8,000 documents."""
    chance, size = np.random.default_rng(0), 9 * 3600
    documents = chance.integers(8000, size=size)
    lengths = np.repeat(PAPER_BINS, 3600) + chance.integers(3, size=size)
    about = {"document": documents.astype(str), "date": (1860 + documents // 50).astype(str), "length": lengths}
    parts = (
        pd.DataFrame(chance.normal(size=(size, 15)), columns=list(METRICS)).assign(parser=p, **about) for p in "abcde"
    )
    table, start = pd.concat(parts), time.perf_counter()
    assert len(find_trends(table)) == 5 * 15 * 9
    return time.perf_counter() - start


def main() -> int:
    data = Path(os.environ.get("SYNTAXLAB_DATA") or sys.exit("Set SYNTAXLAB_DATA to the folder beside reference/."))
    table = pd.read_csv(data.resolve().parent / "reference" / "trends" / "sotu-metrics.csv.gz")
    table["president"] = table.document.str.split("-").str[1]
    print("| Shuffled, and the unit | Test | p < 0.05 | In the worst bin |\n|---|---|---|---|")
    missed = False
    for unit in ("document", "president"):
        for method, rates in shuffle_dates(table, cluster=unit, shuffles=SHUFFLES).false_alarms.groupby("method").rate:
            print(f"| {unit.capitalize()}s | `{method}` | {rates.mean():.1%} | {rates.max():.1%} |", flush=True)
            missed |= method == "clustered" and (rates.mean() > 0.06 or rates.max() > 0.08)
    found, seconds = power(table), paper_sized_seconds()
    print(f"\nPlanted trends found: {found:.1%}. A paper-sized grid: {seconds:.1f} s.")
    return int(missed or found < 0.8 or seconds > 60)


if __name__ == "__main__":
    sys.exit(main())
