"""The time and memory of a whole study over given trees: python benchmarks/whole.py [SENTENCES...]

The sentences are generated, with a passive that grows rarer, in documents of 500 sentences by 400 speakers. The study
takes all of them through notebooks 01 to 10. The exit status is 1 if the peak is over 4 GB, or grows by more than half
for ten times the sentences.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import yaml

STUDY = {
    "corpora": {"Generated": {"source": "trees", "language": "en"}},
    "per_cell": "all",
    "length_bins": [5, 8, 11, 14, 17],
    "periods": "auto",
    "cluster": "speaker",
    "constructions": ["be-passive"],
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
    words += [("was", "be", "AUX", "Tense=Past", -1, "aux:pass")] * passive
    words.append((f"{verb}ed", verb, "VERB", "VerbForm=Part" if passive else "Tense=Past", 0, "root"))
    root = len(words)
    if not passive:
        phrase("obj")
    for _ in range(chance.choice((0, 0, 1, 1, 2)) or passive):
        phrase("obl", chance.choice(("in", "for", "with")))
    words[0] = ("The", *words[0][1:])
    words.append((".", ".", "PUNCT", "_", -1, "punct"))
    lines = (
        f"{at}\t{form}\t{lemma}\t{tag}\t_\t{features}\t{root if head < 0 else head}\t{relation}\t_\t_\n"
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


def run(study: Path) -> tuple[float, float]:
    """The seconds that it takes, and the most megabytes that all its processes hold together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "syntaxlab", "run", study, "--out", study.parent / "run"])
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, peak / 1e6


def main(sizes: list[int]) -> int:
    rows, peaks = [], {}
    for size in sizes:
        with tempfile.TemporaryDirectory(dir=".") as scratch:
            taken, peaks[size] = run(write_study(Path(scratch).absolute(), size))
            disk = sum(path.stat().st_size for path in Path(scratch, "run").rglob("*")) / 1e6
        rows.append(f"| {size:,} | {taken / 60:.1f} | {peaks[size]:,.0f} MB | {disk:,.0f} MB |")
    print("| Sentences | Minutes | Peak memory | The run folder |\n|---|---|---|---|", *rows, sep="\n")
    return int(max(peaks.values()) > 4000 or any(peaks.get(10 * size, 0) > 1.5 * peaks[size] for size in peaks))


if __name__ == "__main__":
    sys.exit(main(list(map(int, sys.argv[1:])) or [20_000, 200_000]))
