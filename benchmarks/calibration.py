"""False alarms, power and speed of the trend tests, on corpora in which the truth is known.

    python benchmarks/calibration.py [REPLICATES]

It reads reference/trends/ beside SYNTAXLAB_DATA, whose nulls.py makes the corpora. The exit status is 1 if the pooled
test passes a limit.
"""

import runpy
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from common import data_folder

from syntaxlab import trends
from syntaxlab.names import METRICS, NO_TREND, PAPER_BINS

FOLDER = data_folder().resolve().parent / "reference" / "trends"
NULLS, TABLE = runpy.run_path(str(FOLDER / "nulls.py")), FOLDER / "sotu-metrics.csv.gz"
BATCH, EFFECT = 10, 0.3

#: Each null's name, its maker, the pooled test's covariates, and its limits on false alarms and on power.
CASES = [
    ("Independent documents", NULLS["independent"], [], 0.05, 0.95),
    ("A shifting mix of genres", NULLS["genres"], ["genre"], 0.05, 0.95),
    ("Authors crossed with documents", NULLS["authors"], [], 0.05, 0.70),
    ("Eras of 20 years, with 40% of the variance", NULLS["eras"], [], 0.06, 0.52),
    ("Eras of 25 years, with 50%", partial(NULLS["eras"], share=0.5, years=25), [], 0.08, 0),
    ("A random walk, which is change", NULLS["walk"], [], 1, 0),
]
missed: list[str] = []


def within(what: str, share: float, *, least: float = 0, most: float = 1) -> str:
    if not least <= share <= most:
        missed.append(f"{what}: {share:.1%}")
    return f"{share:.1%}"


def batches(make: Callable[..., pd.DataFrame], count: int, **options: float) -> Iterator[pd.DataFrame]:
    for seed in range(max(1, count // BATCH)):
        table = make(seed, replicates=BATCH, **options)
        yield table.assign(corpus=f"{seed}." + table.corpus.astype(str))


def tested(make: Callable[..., pd.DataFrame], count: int, effect: float, **options: object) -> pd.DataFrame:
    return pd.concat(
        trends.find_trends(table, **options) for table in batches(partial(make, TABLE), count, effect=effect)
    )


def any_finding(found: pd.DataFrame) -> float:
    return (found.trend != NO_TREND).groupby(found.corpus).any().mean()


def power(found: pd.DataFrame) -> float:
    return ((found.p < 0.05) & (found.slope > 0)).mean()


def metrics(count: int) -> None:
    print("| Nothing changes, but there are | Test | p < 0.05 | Any finding | Power |\n|---|---|---|---|---|")
    for name, make, adjust, most, least in CASES:
        null, planted = (tested(make, count, effect, method="pooled", adjust=adjust) for effect in (0, EFFECT))
        alarms = within(name, (null.p < 0.05).mean(), most=most)
        findings = within(f"{name}, any finding", any_finding(null), most=1 if most == 1 else 0.06)
        print(
            f"| {name} | `pooled` | {alarms} | {findings} | {within(f'{name}, power', power(planted), least=least)} |"
        )
        for method in ("clustered", "paper"):  # they are slower, and their faults show in fewer replicates
            null, planted = (
                tested(make, count // part, effect, method=method) for effect, part in ((0, 4), (EFFECT, 20))
            )
            print(f"| | `{method}` | {(null.p < 0.05).mean():.1%} | {any_finding(null):.1%} | {power(planted):.1%} |")
        sys.stdout.flush()


def with_hump(table: pd.DataFrame) -> pd.DataFrame:
    """A rise of `EFFECT` standard deviations up to the middle of the span, and a fall after it."""
    names, years = [name for name in table if name in METRICS], table.date.str[:4].astype(int)
    centred = table[names] - table.groupby("length")[names].transform("mean")
    spread = centred.groupby(np.digitize(table.length, PAPER_BINS)).transform("std")
    table[names] += EFFECT * spread.mul(np.sin(np.pi * (years - years.min()) / np.ptp(years)), axis="index")
    return table


def curves_and_groups(count: int) -> None:
    print("\n| Question | False alarms | Power |\n|---|---|---|")
    for name, least in (("independent", 0.80), ("eras", 0.42)):
        flat, humps = [], []
        for table in batches(partial(NULLS[name], TABLE), count // 2):
            for found, own in ((flat, table), (humps, with_hump(table.copy()))):
                found.append(trends.PooledMetrics(own).curves().groupby(["corpus", "metric"]).moves.agg(["min", "max"]))
        alarms = within(f"Curve, {name}", pd.concat(flat).any(axis=1).mean(), most=0.07)
        seen = within(f"Hump, {name}", pd.concat(humps).any(axis=1).mean(), least=least)
        both = pd.concat(humps).all(axis=1).mean()
        print(f"| Does the curve move? (`{name}`) | {alarms} | {seen}; its rise and its fall {both:.1%} |", flush=True)
    makers = [partial(NULLS["genres"], gap=gap) for gap in (0, EFFECT)]
    null, planted = (tested(make, count // 2, 0, method="pooled", compare="genre") for make in makers)
    alarms = within("Groups", (null.p < 0.05).mean(), most=0.05)
    print(f"| Do two genres' slopes differ? | {alarms} | {power(planted):.1%} |")


def rates(count: int) -> None:
    def fitted(adjust: list[str], **options: float) -> pd.DataFrame:
        tables = [table.assign(new=table.variant == 1) for table in batches(NULLS["rates"], count, **options)]
        plain = [trends.logistic_slopes(table.assign(context=table.corpus)) for table in tables]
        pooled = pd.concat([trends.PooledRates(table).trends(adjust=adjust) for table in tables], ignore_index=True)
        return pooled.join(pd.concat(plain, ignore_index=True).add_prefix("plain_"))

    def covered(found: pd.DataFrame, prefix: str) -> float:
        return ((found[f"{prefix}_low"] <= 1) & (found[f"{prefix}_high"] >= 1)).mean()

    print("\n| Authors | Coverage, drifting verbs | Coverage, eras | Power |\n|---|---|---|---|")
    for authors, least in ((8, 0.30), (20, 0.75), (60, 0.96)):
        cases = [
            fitted(["verb", "genre"], effect=1, authors=authors),
            fitted([], effect=1, authors=authors, verbs=0, era=0.5),
        ]
        cells = []
        for found in cases:
            share = within(f"Coverage, {authors} authors", covered(found, "slope"), least=0.91)
            cells.append(f"{share} ({covered(found, 'plain'):.1%})")
        found = fitted([], effect=1, authors=authors, verbs=0)
        share = within(f"Power, {authors} authors", power(found), least=least)
        cells.append(f"{share} ({(found.plain_low > 0).mean():.1%})")
        print(f"| {authors} | {' | '.join(cells)} |", flush=True)
    print("In brackets: `logistic_slopes`, which allows for authors alone.")


def speed() -> None:
    """5 parsers, 15 metrics and 9 bins of 3,600 sentences, from 8,000 documents."""
    chance, size = np.random.default_rng(0), 9 * 3600
    documents = chance.integers(8000, size=size)
    lengths = np.repeat(PAPER_BINS, 3600) + chance.integers(3, size=size)
    about = {"document": documents.astype(str), "date": (1860 + documents // 50).astype(str), "length": lengths}
    parts = (
        pd.DataFrame(chance.normal(size=(size, 15)), columns=list(METRICS)).assign(parser=p, **about) for p in "abcde"
    )
    table = pd.concat(parts)
    for method in ("pooled", "clustered"):
        start = time.perf_counter()
        trends.find_trends(table, method=method)
        print(f"A paper-sized grid, `{method}`: {(seconds := time.perf_counter() - start):.1f} s.")
        if seconds > 5:
            missed.append(f"{method}: {seconds:.1f} s")


if __name__ == "__main__":
    replicates = int(sys.argv[1]) if sys.argv[1:] else 200
    speed()
    for part in (rates, curves_and_groups, metrics):
        part(replicates)
    sys.exit(f"Past their limits: {'; '.join(missed)}" if missed else 0)
