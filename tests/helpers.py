"""Small inputs of our own, and stand-ins for trained parsers."""

import random
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import strategies as st

from syntaxlab.metrics import Tree
from syntaxlab.parsers import Parse

ROOT = Path(__file__).parent.parent

EXAMPLE = Tree(
    sent_id="example",
    forms=["Das", "hat", "alles", "sehr", "gut", "geklappt", "!"],
    heads=[6, 6, 1, 5, 6, 0, 6],
    relations=["nsubj", "aux", "det", "advmod", "advmod", "root", "punct"],
)


def tree(heads, punct=(), sent_id="s"):
    relations = ["punct" if i in punct else "dep" for i in range(1, len(heads) + 1)]
    return Tree(sent_id=sent_id, heads=heads, relations=relations)


@st.composite
def head_lists(draw, size):
    """Any tree of this size: bushy, chain-like or in between, with crossings or without."""
    order = draw(st.permutations(range(1, size + 1)) | st.just(list(range(1, size + 1))))
    reach = draw(st.sampled_from([1, 2, 3, size]))
    heads = [0] * size
    for i in range(1, size):
        heads[order[i] - 1] = order[draw(st.integers(max(0, i - reach), i - 1))]
    return heads


def conllu(*sentences):
    """CoNLL-U text from (sent_id, heads) pairs."""
    blocks = []
    for sent_id, heads in sentences:
        lines = [f"# sent_id = {sent_id}"] if sent_id else []
        lines += [f"{i}\twörd\t_\tX\t_\t_\t{head}\tdep\t_\t_" for i, head in enumerate(heads, 1)]
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def speeches(*, rising=True):
    """60 dated speeches with a planted change: the verb comes ever later in the sentence, or ever earlier.

    Each also has one sentence for each of the five filters to remove.
    """
    chance, rows = random.Random(1), []
    for number in range(60):
        sentences = []
        for _ in range(6):
            who = chance.choice(["minister", "farmer", "teacher", "council"])
            verb = chance.choice(["supported", "rejected", "wanted", "opposed"])
            what = chance.choice(["bill", "tax", "plan", "treaty"])
            extra = chance.choice(["", " of the city last year"])
            late = (chance.random() < number / 60) == rising
            sentences.append(f"The old {who}{extra} {verb} it." if late else f"They {verb} the {what}{extra} today.")
        junk = [
            "and then they left the room.",
            "They left the room early",
            'They said "no to the bill.',
            "They left (and came back.",
            "A very good day indeed.",
        ]
        text = "\n\n".join([" ".join(sentences), *junk])
        rows.append((f"speech {number}", f"{1900 + number}-03-01", ["Left", "Right"][number % 2], text))
    return pd.DataFrame(rows, columns=["document", "date", "party", "text"])


def needs(model):
    """spaCy's pretrained models come with the conda environment, and not with a virtual one."""
    if not find_spec(model):
        pytest.skip(f"spaCy's {model} is not installed: python -m spacy download {model}")


def write_study(folder, **changes):
    if "parsers" not in changes:
        needs("en_core_web_sm")
    speeches().to_csv(folder / "rising.csv", index=False)
    speeches(rising=False).to_csv(folder / "falling.csv", index=False)
    params = {
        "corpora": {"rising": {"source": "rising.csv", "language": "en"}},
        "parsers": ["spacy:en_core_web_sm"],
        "length_bins": [5, 10],
        "periods": [1900, 1910, 1920, 1930, 1940, 1950],
        "per_cell": 20,
    }
    path = folder / "tiny.yml"
    path.write_text(yaml.safe_dump(params | changes, sort_keys=False))
    return path


@dataclass
class Chain:
    """A parser that hangs each word on the one before it. Sentences with the word `spoil` get a cycle."""

    name: str = "chain"
    scheme: str = "UD"
    crossing_arcs: bool = False
    fingerprint: str = "1"
    spoil: str = ""
    parsed: int = 0

    def parse(self, sentences):
        self.parsed += len(sentences)
        return [
            Parse(heads=[2 * (self.spoil in s.words), *range(1, len(s.words))], relations=["dep"] * len(s.words))
            for s in sentences
        ]
