"""Time and peak memory of `syntaxlab inspect` for each reader, on a corpus and on ten times as much.

python benchmarks/reading.py [--documents 100]

The documents are 3,000 words each, drawn at random from a Hansard table under SYNTAXLAB_DATA. One in ten is a copy.
"""

import argparse
import html
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from common import data_folder, run_syntaxlab

_TEI = "<TEI><teiHeader><sourceDesc><date>{}</date></sourceDesc></teiHeader><text><body><p>{}</p></body></text></TEI>\n"
_GUTENBERG = "*** START OF THE PROJECT GUTENBERG EBOOK ***\n{}\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n"


def tei(year: int, words: list[str]) -> str:
    lines = (html.escape(" ".join(words[at : at + 10])) for at in range(0, len(words), 10))
    return _TEI.format(year, "<lb/>\n".join(lines))


def vertical(year: int, words: list[str]) -> str:
    return f'<text year="{year}">\n' + "".join(f"{html.escape(word)}\tNN\t_\n" for word in words) + "</text>\n"


def gutenberg(year: int, words: list[str]) -> str:
    return _GUTENBERG.format(" ".join(words))


def measure(write: Callable[[int, list[str]], str], ending: str, vocabulary: list[str], documents: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(documents):
            seed = number - (number % 10 == 9)
            year, words = 1700 + seed % 300, random.Random(seed).choices(vocabulary, k=3000)
            Path(scratch, f"book{number:06}_{year}{ending}").write_text(write(year, words), "utf-8")
        seconds, peak = run_syntaxlab("inspect", scratch)
    return f"{seconds:.1f} s, {peak:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100)
    documents = parser.parse_args().documents
    table = pd.read_csv(data_folder() / "parliament" / "hansard-speeches.csv.gz", nrows=500)
    vocabulary = " ".join(table.filter(["text", "speech"]).iloc[:, 0]).split()
    print(f"| Format | {3000 * documents:,} words | {30_000 * documents:,} words |\n|---|---|---|")
    for name, write, ending in [("TEI", tei, ".xml"), ("Vertical", vertical, ".vrt"), ("Gutenberg", gutenberg, ".txt")]:
        results = [measure(write, ending, vocabulary, documents * times) for times in (1, 10)]
        print(f"| {name} | {' | '.join(results)} |", flush=True)


if __name__ == "__main__":
    main()
