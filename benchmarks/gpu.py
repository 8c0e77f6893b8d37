"""Words a second and LAS of the PyTorch starters on the CPU and, if there is one, a GPU: python benchmarks/gpu.py

They parse the gold words of the English-EWT test set under SYNTAXLAB_DATA.
"""

import os
from functools import partial

from common import data_folder
from run import best

from syntaxlab.models.devices import resolve_device
from syntaxlab.parsers import load_parser
from syntaxlab.treebanks import read_treebank


def main() -> None:
    gold = read_treebank(data_folder() / "ud/en-test.conllu.gz")
    sentences, words = [parsed.sentence for parsed in gold], sum(map(len, gold))
    ways = [("cpu", "0"), *[("cuda", "0"), ("cuda", "1")] * (resolve_device("auto") == "cuda")]
    print("| Parser | Device | Mixed precision | Words a second | LAS |\n|---|---|---|---|---|")
    for name in ("starter-biaffine", "starter-stackptr"):
        for device, mixed in ways:
            os.environ["SYNTAXLAB_MIXED_PRECISION"] = mixed
            parser = load_parser(name, language="en", device=device)
            right = sum(
                (head, relation.partition(":")[0]) == (own, label.partition(":")[0])
                for found, parsed in zip(parser.parse(sentences), gold, strict=True)
                for head, relation, own, label in zip(
                    found.heads, found.relations, parsed.heads, parsed.relations, strict=True
                )
            )
            speed = round(words / best(partial(parser.parse, sentences), 2), -2)
            print(f"| `{name}` | {device} | {mixed == '1'} | {speed:,.0f} | {100 * right / words:.2f} |")


if __name__ == "__main__":
    main()
