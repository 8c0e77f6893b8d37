"""A small German grammar of our own that writes treebanks with lemmas, XPOS and features."""

import random
from dataclasses import replace

import yaml

from syntaxlab.dependency.trees import Tree
from syntaxlab.study import open_study
from syntaxlab.treebanks import write_treebank
from tests.treebank import TINY

#: Masculine nouns, with their plurals.
NOUNS = {"Hund": "Hunde", "Freund": "Freunde", "Wirt": "Wirte", "Gast": "Gäste", "Arzt": "Ärzte", "Rat": "Räte"}
STEMS = ["such", "hol", "lob", "frag", "hör", "stör", "lieb", "kauf", "führ", "prüf", "wähl", "weck"]
_ARTICLES = {("Nom", "Sing"): "der", ("Acc", "Sing"): "den", ("Nom", "Plur"): "die", ("Acc", "Plur"): "die"}


def _phrase(chance, case, number, first, verb):
    noun, features = chance.choice(list(NOUNS)), f"Case={case}|Number={number}"
    article = _ARTICLES[case, number]
    return [
        (article.capitalize() if first == 1 else article, "der", "DET", "ART", features, first + 1, "det"),
        (
            NOUNS[noun] if number == "Plur" else noun,
            noun,
            "NOUN",
            "NN",
            features,
            verb,
            "nsubj" if first == 1 else "obj",
        ),
    ]


def sentence(chance, sent_id, stems=STEMS):
    """ "Der Hund sucht die Gäste." or "Die Ärzte haben den Wirt gelobt." """
    stem, perfect = chance.choice(stems), chance.random() < 0.5
    number, other = chance.choices(["Sing", "Plur"], k=2)
    finite, verb = f"Mood=Ind|Number={number}", 6 if perfect else 3
    rows = _phrase(chance, "Nom", number, 1, verb)
    if perfect:
        rows.append(("hat" if number == "Sing" else "haben", "haben", "AUX", "VAFIN", finite, verb, "aux"))
    else:
        rows.append((stem + ("t" if number == "Sing" else "en"), f"{stem}en", "VERB", "VVFIN", finite, 0, "root"))
    rows += _phrase(chance, "Acc", other, 4, verb)
    if perfect:
        rows.append((f"ge{stem}t", f"{stem}en", "VERB", "VVPP", "VerbForm=Part", 0, "root"))
    rows.append((".", ".", "PUNCT", "$.", "_", verb, "punct"))
    names = ("forms", "lemmas", "tags", "xpos", "features", "heads", "relations")
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    return Tree(sent_id=sent_id, text=" ".join(columns["forms"][:-1]) + ".", **columns)


def inflected(size, seed=0, *, prefix="s", stems=STEMS):
    chance = random.Random(seed)
    return [sentence(chance, f"{prefix}{number}", stems) for number in range(size)]


def text_study(folder, *, without=(), **more):
    """A study that trains the text model "own" on this grammar, `without` some of its columns."""
    for part, size, seed in [("train", 120, 0), ("dev", 15, 1)]:
        trees = [replace(tree, **dict.fromkeys(without, ())) for tree in inflected(size, seed)]
        write_treebank(trees, folder / "toy" / f"de_toy-ud-{part}.conllu")
    settings = TINY | {"epochs": 12, "check_every": 4, "width": 16, "precision": "int8"}
    train = {"own": {"kind": "text", "language": "de", "treebank": "toy", "settings": settings}}
    (folder / "train.yml").write_text(yaml.safe_dump({"train": train, "device": "cpu"} | more))
    return open_study(folder / "train.yml", out=folder / "run")
