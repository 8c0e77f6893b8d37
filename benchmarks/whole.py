"""The time and memory of a whole study over given trees: python benchmarks/whole.py [SENTENCES...]

The sentences are generated, of about 8 words, in documents of 500 by 400 speakers. "Shall" and the passive grow rarer.
The study takes all of them through notebooks 01 to 10. The exit status is 1 if the peak is over 4 GB, or grows by more
than half for ten times the sentences.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import yaml

STUDY = {
    "corpora": {"Generated": {"source": "trees", "language": "en"}},
    "per_cell": "all",
    "length_bins": [5, 7, 9, 11],
    "bin_width": 2,
    "periods": "auto",
    "cluster": "speaker",
    "constructions": ["shall"],
    "split_by": ["party"],
}
_DOCUMENT, _SPEAKERS = 500, 400
_NOUNS = [a + b + c for a in ("bal", "cor", "dun", "fen", "gil") for b in "aeiou" for c in "bdgklmnprstvxz"]
_VERBS = [a + b for a in ("mend", "lift", "count", "treat", "print") for b in ("", "er", "en", "ish", "ow", "ail")]

Word = tuple[str, str, str, str, int, str]  # form, lemma, tag, features, the head's place or -1 for the verb, relation


def sentence(chance: random.Random, passives: float) -> str:
    words: list[Word] = []

    def phrase(relation: str, marker: str = "") -> None:
        before = [(marker, "ADP", "case")] * bool(marker) + [("the", "DET", "det")]
        before += [(chance.choice(("new", "old", "great")), "ADJ", "amod")] * (chance.random() < 0.3)
        head, noun = len(words) + len(before) + 1, chance.choice(_NOUNS)
        words.extend((form, form, tag, "_", head, label) for form, tag, label in before)
        words.append((noun, noun, "NOUN", "Number=Sing", -1, relation))

    verb, passive = chance.choice(_VERBS), chance.random() < passives
    phrase("nsubj:pass" if passive else "nsubj")
    modal = ("shall" if chance.random() < passives else "will") if chance.random() < 0.2 else ""
    words += [(modal, modal, "AUX", "VerbForm=Fin", -1, "aux")] * bool(modal)
    words += [("be" if modal else "was", "be", "AUX", "_", -1, "aux:pass")] * passive
    form = "VerbForm=Part" if passive else "VerbForm=Inf" if modal else "Tense=Past"
    words.append((verb if form == "VerbForm=Inf" else f"{verb}ed", verb, "VERB", form, 0, "root"))
    root = len(words)
    if not passive:
        phrase("obj")
    for _ in range(chance.choice((0, 0, 0, 1)) or passive):
        phrase("obl", chance.choice(("in", "for", "with")))
    words[0] = ("The", *words[0][1:])
    words.append((".", ".", "PUNCT", "_", -1, "punct"))
    lines = (
        f"{at}\t{form}\t{lemma}\t{tag}\t{tag}\t{features}\t{root if head < 0 else head}\t{relation}\t_\t_\n"
        for at, (form, lemma, tag, features, head, relation) in enumerate(words, 1)
    )
    return f"# text = {' '.join(word[0] for word in words)}\n{''.join(lines)}\n"


def write_study(folder: Path, sentences: int) -> Path:
    chance, documents = random.Random(0), sentences // _DOCUMENT
    (folder / "trees").mkdir(parents=True)
    for number in range(documents):
        time_gone = number / documents
        year, speaker = 1860 + int(160 * time_gone), int(_SPEAKERS * (0.9 * time_gone + 0.1 * chance.random()))
        about = f"# speaker = S{speaker}\n# party = {'AB'[speaker % 2]}\n"
        with (folder / "trees" / f"{year}.conllu").open("a", encoding="utf-8") as file:
            file.write(f"# newdoc id = d{number}\n# date = {year}\n")
            file.writelines(about + sentence(chance, 0.4 - 0.2 * time_gone) for _ in range(_DOCUMENT))
    (folder / "study.yml").write_text(yaml.safe_dump(STUDY))
    return folder / "study.yml"


def run(study: Path, *flags: str) -> pd.DataFrame:
    """For each notebook: its `minutes` of processor time, and the most `megabytes` that all processes held together."""
    folder, seconds, peaks = study.parent / "run", dict[tuple[str, int], float](), dict[str, float]()
    process = psutil.Popen([sys.executable, "-m", "syntaxlab", "run", study, "--out", folder, *flags])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ValueError):  # between two notebooks
            name, children = max(folder.glob("notebooks/*.ipynb"), key=os.path.getmtime).stem, process.children(True)
            peaks[name] = max(peaks.get(name, 0), sum(one.memory_info().rss for one in [process, *children]) / 1e6)
            seconds |= {(name, one.pid): sum(one.cpu_times()[:2]) for one in children}
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return pd.DataFrame({"minutes": pd.Series(seconds).groupby(level=0).max() / 60, "megabytes": peaks})


def main(sizes: list[int]) -> int:
    tables = {}
    for size in sizes:
        with tempfile.TemporaryDirectory(dir=".") as scratch:
            tables[size] = run(write_study(Path(scratch).absolute(), size))
            print(f"{sum(path.stat().st_size for path in Path(scratch, 'run').rglob('*')) / 1e6:,.0f} MB on disk")
    print(pd.concat(tables, axis="columns").round(1))
    peaks = {size: table.megabytes.max() for size, table in tables.items()}
    return int(max(peaks.values()) > 4000 or any(peaks.get(10 * size, 0) > 1.5 * peaks[size] for size in peaks))


if __name__ == "__main__":
    sys.exit(main(list(map(int, sys.argv[1:])) or [20_000, 200_000]))
