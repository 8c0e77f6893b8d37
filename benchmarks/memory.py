"""Peak memory of `syntaxlab sentences` on a corpus, and on ten copies of it: python benchmarks/memory.py

It reads the parliamentary samples under SYNTAXLAB_DATA. Tagging is off, to keep the run short: it works
on the same shards as the rest.
"""

import gzip
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import data_folder, run_syntaxlab


def long_table(source: Path, folder: Path, copies: int) -> None:
    header, _, rows = gzip.decompress(source.read_bytes()).partition(b"\n")
    with (folder / "table.csv").open("wb") as table:
        table.writelines([header, b"\n", *[rows] * copies])


def many_files(source: Path, folder: Path, copies: int) -> None:
    for copy in range(copies):
        (folder / str(copy)).mkdir()
        for path in source.iterdir():
            shutil.copyfile(path, folder / str(copy) / path.name)


def measure(source: Path, language: str, lay_out: Callable[[Path, Path, int], None], copies: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "corpus"
        corpus.mkdir()
        lay_out(source, corpus, copies)
        options = ["--language", language, "--out", f"{scratch}/out.csv", "--set", "filters.verb=false"]
        options += ["--set", "keep=copies"]  # or nine of the ten would not be read
        seconds, peak = run_syntaxlab("sentences", corpus, *options)
    return f"{peak:,.0f} MB, {seconds:.0f} s"


def main() -> None:
    samples = data_folder() / "parliament"
    print("| Corpus | Once | Ten times |\n|---|---|---|")
    for name, language, lay_out in [
        ("hansard-speeches.csv.gz", "en", long_table),
        ("deuparl-passages.csv.gz", "de", long_table),
        ("hansard-archive", "en", many_files),
    ]:
        results = [measure(samples / name, language, lay_out, copies) for copies in (1, 10)]
        print(f"| {name} | {' | '.join(results)} |", flush=True)


if __name__ == "__main__":
    main()
