"""Words a second of each starter beside en_core_web_sm, on the CPU: python benchmarks/parsers.py

Each parser gets the test treebank's sentences under SYNTAXLAB_DATA, tokenized by its own corpus model. The exit
status is 1 if a starter has neither 3,000 words a second nor half the speed of en_core_web_sm.
"""

import sys
from functools import partial
from pathlib import Path

from common import data_folder
from run import best

from syntaxlab.names import STARTERS
from syntaxlab.parsers import load_parser
from syntaxlab.text.registry import load_text_model
from syntaxlab.treebanks import read_treebank


def speed(name: str, model: str, language: str, data: Path) -> float:
    texts = [parsed.sentence.text for parsed in read_treebank(data / "ud" / f"{language}-test.conllu.gz")]
    sentences = list(load_text_model(model, language=language, device="cpu").tokenize(texts))
    parser = load_parser(name, language=language, device="cpu")
    return sum(len(sentence.words) for sentence in sentences) / best(partial(parser.parse, sentences), 3)


def main() -> int:
    data = data_folder()
    peer, missed = speed("spacy:en_core_web_sm", "en_core_web_sm", "en", data), False
    print(f"| Parser | English | German |\n|---|---|---|\n| `spacy:en_core_web_sm` | {round(peer, -2):,.0f} | |")
    for name in STARTERS:
        speeds = [speed(name, "starter", language, data) for language in ("en", "de")]
        print(f"| `{name}` | {' | '.join(f'{round(found, -2):,.0f}' for found in speeds)} |", flush=True)
        missed |= min(speeds) < min(3000, peer / 2)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
