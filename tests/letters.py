"""Invented letters as in PCEEC2 with a planted rise of do-support, invented books of EEBO, and studies of them."""

import random
import re
from pathlib import Path

import yaml

from syntaxlab.penn.psd import forests_of
from syntaxlab.penn.training_trees import normalise
from syntaxlab.query import Treebank

#: Settings with which a model learns this grammar in seconds.
TINY = {"epochs": 4, "checks_per_epoch": 1, "batch_words": 150, "learning_rate": 0.01, "dropout": 0.05, "layers": 1}
TINY |= {"width": 32, "embedding": 16, "arc_width": 32}
_VERBS = ["see", "know", "fear", "want", "keep", "love"]


def _clause(chance: random.Random, year: int) -> tuple[str, str]:
    """A main clause without its last punctuation, as a label and its children."""
    subject = chance.choice(["(NP-SBJ (PRO I))", "(NP-SBJ (PRO we))", "(NP-SBJ (D the) (NS lords))"])
    thing = chance.choice(["(NP-OB1 (PRO it))", "(NP-OB1 (D the) (N king))", "(NP-OB1 (PRO$ my) (N letter))"])
    verb, new, kind = chance.choice(_VERBS), chance.random() < (year - 1480) / 220, chance.random()
    if kind < 0.15:
        return "IP-MAT", f"{subject} (VBP {verb}) {thing}"
    if kind < 0.7:
        return "IP-MAT", f"{subject} {f'(DOP do) (NEG not) (VB {verb})' if new else f'(VBP {verb}) (NEG not)'} {thing}"
    if kind < 0.85:
        return "IP-IMP", f"{f'(DOI do) (NEG not) (VB {verb})' if new else f'(VBI {verb}) (NEG not)'} {thing}"
    inner = f"(DOP do) {subject} (VB {verb})" if new else f"(VBP {verb}) {subject}"
    return "CP-QUE-MAT", f"(WADVP-1 (WADV why)) (IP-SUB (ADVP *T*-1) {inner} {thing})"


def write_letters(folder: Path, *, texts: int = 24, sentences: int = 40) -> Path:
    folder.mkdir(exist_ok=True)
    chance = random.Random(1)
    for number in range(texts):
        name, year = f"text{number:02}", 1500 + number * 190 // texts
        lines = [f"( (CODE <B_{name}>))"]
        for at in range(sentences):
            label, children = _clause(chance, year)
            stop = "?" if label[0] == "C" else chance.choice(".;")
            about = f"(AUTHOR WRITER_{number}:MALE:_:_:_) (LETTER {name}_{at // 10}:E1:{year}:AUTOGRAPH:OTHER)"
            lines.append(f"( (METADATA {about})\n  ({label} {children} (PUNC {stop}))\n  (ID {name.upper()},{at + 1}))")
        (folder / f"{name}.psd").write_text("\n\n".join(lines) + "\n")
    return folder


def p5(body: str, *, name: str = "A00001", date: str = "1600.", author: str = "Anonymous.") -> str:
    """A book in the XML of EEBO-TCP."""
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
      <titleStmt><title>A diſcourſe (in two parts)</title><author>{author}</author></titleStmt>
      <publicationStmt><publisher>Text Creation Partnership,</publisher><date when="2003-01">2003-01</date>
        <idno type="DLPS">{name}</idno><availability><p>Free to use.</p></availability></publicationStmt>
      <sourceDesc><biblFull><publicationStmt><date>{date}</date></publicationStmt></biblFull></sourceDesc>
      </fileDesc></teiHeader><text><body><div>{body}</div></body></text></TEI>"""


def write_books(folder: Path, *, books: int = 8, sentences: int = 40) -> Path:
    folder.mkdir(exist_ok=True)
    chance = random.Random(2)
    for number in range(books):
        year, text = 1510 + number * 176 // books, ""
        for _ in range(sentences):
            label, children = _clause(chance, year)
            words = re.findall(r" (\w+)\)", children)
            text += " ".join(words) + ("? " if label[0] == "C" else chance.choice([". ", "; "]))
        book = p5(f"<p>{text}</p>", name=f"B{number}", date=f"{year}.", author=f"Printer {number}")
        (folder / f"B{number}.xml").write_text(book, encoding="utf-8")
    return folder


def bank(text):
    return Treebank._of(list(forests_of(text, name="t.psd")))


def trees(text):
    return [tree for forest in forests_of(text, name="t.psd") for tree in forest]


def whole(text):
    return normalise(trees(f"( {text})")[0], keep=None)[0]


def line(sentence):
    return " ".join(str(sentence.tree().parts[0]).split())


def write_early_study(folder, **changes):
    write_letters(folder / "letters")
    write_books(folder / "books")
    section = {"treebank": "letters", "books": "books", "models": {"tiny": {"settings": TINY}}, "test_share": 0.25}
    path = folder / "early.yml"
    path.write_text(yaml.safe_dump({"historical": section | changes}, sort_keys=False))
    return path
